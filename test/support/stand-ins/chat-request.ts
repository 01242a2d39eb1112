import type { Incoming } from "../json-server.ts";
import { type Api, demand, type Item } from "./api.ts";
import { checkFunction, checkKnown, checkName, checkSchema, fileOf, imageTypes } from "./openai-rules.ts";

const parameters = `model messages tools tool_choice parallel_tool_calls stream stream_options response_format
  max_tokens max_completion_tokens temperature top_p seed reasoning_effort thinking service_tier metadata`;

/** The rules of Chat Completions that every server has. */
export function readChat({ path, body }: Incoming): ReturnType<Api["read"]> {
  demand(path.endsWith("/chat/completions"), `Invalid URL (POST ${path})`);
  checkKnown(body, parameters);
  const { tools, tool_choice: choice, response_format: format } = body;
  demand(body.stream || !body.stream_options, "'stream_options' is only allowed when 'stream' is enabled.");
  demand(!tools || (tools.length > 0 && tools.length <= 128), "Invalid 'tools': expected 1 to 128 elements.");
  for (const name of ["tool_choice", "parallel_tool_calls"]) {
    demand(tools || !(name in body), `'${name}' is only allowed when 'tools' are specified.`);
  }
  for (const tool of tools ?? []) checkFunction(tool.function);
  const named = choice?.function?.name;
  demand(!named || tools.some((tool) => tool.function.name === named), `No function named '${named}' in 'tools'.`);
  if (format?.json_schema) checkSchema(format.json_schema.schema, format.json_schema.strict, "response_format");
  const [first, ...rest] = body.messages;
  return {
    stream: body.stream === true,
    instructions: first.role === "system" ? first.content : "",
    tools: (tools ?? []).map((entry) => ({ name: entry.function.name, parameters: entry.function.parameters, entry })),
    toolChoice: named ? { tool: named } : (choice ?? "auto"),
    parallelCalls: body.parallel_tool_calls !== false,
    maxTokens: body.max_completion_tokens ?? body.max_tokens,
    items: itemsOf(first.role === "system" ? rest : body.messages),
  };
}

function itemsOf(messages): Item[] {
  const open = new Set<string>();
  const unanswered =
    "An assistant message with 'tool_calls' must be followed by tool messages for each 'tool_call_id'.";
  const items = messages.flatMap((message): Item[] => {
    if (message.role === "tool") {
      demand(open.delete(message.tool_call_id), "A 'tool' message must answer a preceding message with 'tool_calls'.");
      demand(typeof message.content === "string", "Only text is allowed in messages with role 'tool'.");
      return [{ type: "result", id: message.tool_call_id, text: message.content }];
    }
    demand(open.size === 0, unanswered);
    if (message.role === "user") return userItems(message.content);
    demand(message.role === "assistant", `Invalid value: '${message.role}'.`);
    demand(message.content || message.tool_calls, "Invalid assistant message: content or tool_calls must be set.");
    demand(message.tool_calls?.length !== 0, "Invalid 'tool_calls': empty array.");
    const calls = (message.tool_calls ?? []).map(({ id, function: { name, arguments: text } }) => {
      checkName(name);
      demand(id?.length <= 40 && !open.has(id), `Invalid or duplicate tool call id ${id}.`);
      open.add(id);
      return { type: "call", id, name, arguments: JSON.parse(text) };
    });
    const thought = message.reasoning_content || message.reasoning;
    return [
      ...(thought ? [{ type: "reasoning", text: thought }] : []),
      ...(message.content ? [{ type: "assistant", text: message.content }] : []),
      ...calls,
    ];
  });
  demand(open.size === 0, unanswered);
  return items;
}

function userItems(content): Item[] {
  demand(content?.length > 0, "Invalid 'content': empty.");
  if (typeof content === "string") return [{ type: "user", text: content }];
  return content.map((part) => {
    if (part.type === "text") return { type: "user", text: part.text };
    if (part.type === "image_url") return fileOf(part.image_url.url, imageTypes);
    demand(part.type === "file" && part.file.filename, `Invalid value: '${part.type}'.`);
    return fileOf(part.file.file_data, /^application\/pdf$/);
  });
}
