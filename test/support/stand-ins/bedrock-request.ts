import { createHash } from "node:crypto";
import type { Incoming } from "../json-server.ts";
import { demand } from "./api.ts";

type Wire = Incoming["body"];

const legalName = /^[a-zA-Z0-9_-]{1,64}$/;

/** Checks Converse's own rules, and translates the request into the Messages shape. */
export function asMessagesRequest({ path, headers, body }: Incoming): Wire {
  const { messages, system, toolConfig, inferenceConfig, additionalModelRequestFields: own } = body;
  const model = decodeURIComponent(/^\/model\/([^/]+)\/converse(-stream)?$/.exec(path)?.[1] ?? "");
  demand(model, "The provided model identifier is invalid.");
  const hash = headers["x-amz-content-sha256"];
  demand(
    !hash || hash === createHash("sha256").update(JSON.stringify(body)).digest("hex"),
    "The signature is not of this body.",
    "auth",
  );
  demand(
    messages.every(({ role }: Wire, i: number) => role === (i % 2 ? "assistant" : "user")),
    "A conversation must alternate between user and assistant roles.",
  );

  const blocks = messages
    .flatMap(({ content }: Wire) => content)
    .flatMap((block: Wire) => [block, ...(block.toolResult?.content ?? [])]);
  demand(
    toolConfig || !blocks.some((block: Wire) => block.toolUse),
    "The toolConfig field must be defined when using toolUse and toolResult content blocks.",
  );
  demand(
    !toolConfig || toolConfig.tools.length > 0,
    "toolConfig.tools: Member must have length greater than or equal to 1",
  );
  demand(
    !(toolConfig?.toolChoice && own?.tool_choice),
    "The additional field tool_choice conflicts with toolConfig.toolChoice.",
  );
  const names = blocks.flatMap((block: Wire) => block.document?.name ?? []);
  demand(new Set(names).size === names.length, "Messages can't contain duplicate document names.");
  demand(
    names.every((name: string) => /^([a-zA-Z0-9()[\]-]+ ?)+$/.test(name)),
    "The document file name has illegal characters.",
  );
  demand(
    model.includes("claude") || !blocks.some((block: Wire) => block.searchResult),
    "This model doesn't support searchResult.",
  );

  const schema = body.outputConfig?.textFormat.structure.jsonSchema.schema;
  const [type, chosen] = Object.entries<Wire>(toolConfig?.toolChoice ?? {})[0] ?? [];
  return {
    model,
    max_tokens: inferenceConfig?.maxTokens,
    temperature: inferenceConfig?.temperature,
    tool_choice: type && { type, ...chosen },
    ...own,
    output_config: schema && { format: { schema: JSON.parse(schema) } },
    system: system && translated(system),
    tools: toolConfig && translated(toolConfig.tools),
    messages: messages.flatMap(({ role, content }: Wire) => {
      demand(
        !content.some((block: Wire) => block.document) || content.some((block: Wire) => block.text),
        "A text block must be included when using documents.",
      );
      return { role, content: translated(content) };
    }),
  };
}

function translated(members: Wire[]): Wire[] {
  const blocks: Wire[] = [];
  for (const member of members) {
    demand(Object.keys(member).length === 1, `A union must have exactly one member: ${Object.keys(member)}`);
    demand(
      !member.cachePoint || (blocks.length > 0 && !blocks.at(-1).cache_control),
      "There is nothing available to cache.",
    );
    if (member.cachePoint) blocks.at(-1).cache_control = member.cachePoint;
    else blocks.push(blockOf(member));
  }
  return blocks;
}

function blockOf({ text, toolSpec, toolUse, toolResult, reasoningContent, searchResult, image, document }: Wire): Wire {
  if (text !== undefined) return { type: "text", text };
  if (toolSpec) {
    demand(legalName.test(toolSpec.name) && toolSpec.description !== "", "toolSpec failed to satisfy constraint");
    return { ...toolSpec, input_schema: toolSpec.inputSchema.json };
  }
  if (toolUse) {
    demand(legalName.test(toolUse.name) && legalName.test(toolUse.toolUseId), "toolUse failed to satisfy constraint");
    return { type: "tool_use", id: toolUse.toolUseId, name: toolUse.name, input: toolUse.input };
  }
  if (toolResult) {
    const { toolUseId, content, status } = toolResult;
    return { type: "tool_result", tool_use_id: toolUseId, content: translated(content), is_error: status === "error" };
  }
  if (reasoningContent?.redactedContent) return { type: "redacted_thinking", data: reasoningContent.redactedContent };
  if (reasoningContent) {
    return {
      type: "thinking",
      thinking: reasoningContent.reasoningText.text,
      signature: reasoningContent.reasoningText.signature,
    };
  }
  if (searchResult) return { type: "search_result", ...searchResult };
  demand(image ?? document, "The content block is of no known kind.");
  const { format, source } = image ?? document;
  const media_type = `${image ? "image" : "application"}/${format}`;
  return { type: image ? "image" : "document", source: { media_type, data: source.bytes } };
}
