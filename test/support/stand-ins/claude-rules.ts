import { demand, type Item, type Ledger, type Seen } from "./api.ts";

// What Claude demands of a request in the Messages shape. Bedrock translates into that shape and inherits the rules.

type Wire = Seen["body"];

const legalName = /^[a-zA-Z0-9_-]{1,128}$/;
const alwaysThinks = /(opus|sonnet)-5-[5-9]|fable-5-[1-9]/;

const blocksOf = ({ content }: Wire): Wire[] =>
  typeof content === "string" ? [{ type: "text", text: content }] : (content ?? []);

/** What a signature is bound to. Cache marks may move freely. */
export const prefixOf = ({ model, system, tools, messages }: Wire, end = messages.length): string =>
  JSON.stringify([model, system, tools, messages.slice(0, end)], (key, value) =>
    key === "cache_control" ? undefined : value,
  );

export function readClaude(body: Wire, ledger: Ledger): Omit<Seen, "path" | "headers" | "body" | "stream"> {
  const choice = body.tool_choice ?? { type: "auto" };
  const tools = offeredTools(body);
  checkSettings(body, choice, tools);
  checkCacheMarks(body);
  checkOrder(body.messages);
  return {
    instructions: blocksOf({ content: body.system }).map(nonBlank).join("\n"),
    tools: tools.map((entry) => ({ name: entry.name, parameters: entry.input_schema, entry })),
    toolChoice: choice.type === "tool" ? { tool: choice.name } : choice.type === "any" ? "required" : choice.type,
    parallelCalls: !choice.disable_parallel_tool_use,
    maxTokens: body.max_tokens,
    items: body.messages.flatMap((message: Wire, i: number) => {
      checkThinking(body, i, ledger);
      return message.role === "system" ? [] : blocksOf(message).flatMap((block) => itemsOf(block, message.role));
    }),
  };
}

function offeredTools({ tools = [], messages }: Wire): Wire[] {
  const offered = new Map<string, Wire>(tools.map((tool: Wire) => [tool.name, tool]));
  demand(offered.size === tools.length, "tools: Tool names must be unique.");
  const known = new Map(offered);
  for (const { type, tool } of messages.flatMap(blocksOf)) {
    if (tool?.type === "tool_definition") known.set(tool.definition.name, tool.definition);
    const name = tool?.definition?.name ?? tool?.name;
    demand(!tool || known.has(name), `Tool reference '${name}' not found in available tools`);
    if (type === "tool_addition") offered.set(name, known.get(name));
    if (type === "tool_removal") offered.delete(name);
  }
  for (const { name, input_schema: schema, strict } of known.values()) {
    demand(legalName.test(name), `tools: name: String should match pattern '${legalName.source}'`);
    demand(schema?.type === "object", "tools: input_schema.type: Input should be 'object'");
    demand(
      !(schema.anyOf || schema.oneOf || schema.allOf),
      "input_schema does not support oneOf, allOf, or anyOf at the top level",
    );
    checkSchema(schema, strict);
  }
  demand([...known.values()].filter(({ strict }) => strict).length <= 20, "Too many strict tools.");
  return [...offered.values()];
}

function checkSchema(schema: Wire, strict: boolean): void {
  if (typeof schema !== "object") return;
  demand(!Array.isArray(schema.items), "JSON schema is invalid. It must match JSON Schema draft 2020-12");
  if (strict) {
    demand(
      schema.type !== "object" || schema.additionalProperties === false,
      "schema: 'additionalProperties' must be false",
    );
    for (const keyword of ["minimum", "maximum", "minLength", "maxLength", "maxItems", "oneOf"]) {
      demand(!(keyword in schema), `schema: '${keyword}' is not supported`);
    }
  }
  const named = Object.values({ ...schema.properties, ...schema.$defs });
  for (const inner of named.concat(schema.items ?? [], schema.anyOf ?? [])) checkSchema(inner, strict);
}

function checkSettings(body: Wire, choice: Wire, tools: Wire[]): void {
  const { model, thinking, max_tokens, output_config } = body;
  const forced = choice.type === "any" || choice.type === "tool";
  const thinks = thinking && thinking.type !== "disabled";
  demand(!forced || tools.length > 0, "tool_choice may only be specified while providing tools");
  demand(choice.type !== "tool" || tools.some(({ name }) => name === choice.name), "tool_choice: tool not found");
  demand(!(forced && thinks), "Thinking may not be enabled when tool_choice forces tool use.");
  demand(!thinks || body.temperature === undefined, "temperature may only be set to 1 when thinking is enabled");
  if (thinking?.type === "enabled") {
    demand(
      thinking.budget_tokens >= 1024 && thinking.budget_tokens < max_tokens,
      "thinking.budget_tokens is out of range",
    );
  }
  if (alwaysThinks.test(model)) {
    demand(!forced, 'tool_choice: type "tool" and "any" are not supported for this model.');
    demand(!thinking || thinking.type === "adaptive", "thinking.type is not supported for this model.");
    demand(body.temperature === undefined, "temperature is not supported for this model.");
  }
  if (output_config?.format) {
    checkSchema(output_config.format.schema, true);
    demand(
      !JSON.stringify(body.messages).includes('"search_result"'),
      "Citations cannot be used with an output format.",
    );
  }
}

function checkCacheMarks(body: Wire): void {
  const blocks = body.messages.flatMap(blocksOf).flatMap((block: Wire) => [block.tool?.definition, block]);
  const holders = [...(body.tools ?? []), ...blocksOf({ content: body.system }), ...blocks, body];
  const lives = holders.flatMap((holder) => (holder?.cache_control ? (holder.cache_control.ttl ?? "5m") : []));
  demand(lives.length <= 4, `A maximum of 4 blocks with cache_control may be provided. Found ${lives.length}.`);
  demand(!/5m.*1h/.test(lives.join()), "a ttl='1h' cache_control block must not come after a ttl='5m' one");
}

function checkOrder(messages: Wire[]): void {
  demand(messages[0]?.role === "user", 'messages: first message must use the "user" role');
  const ids = messages.flatMap(blocksOf).flatMap(({ type, id }) => (type === "tool_use" ? id : []));
  demand(new Set(ids).size === ids.length, "`tool_use` ids must be unique");
  for (let i = 0; i <= messages.length; i++) {
    const [before, message, after] = [messages[i - 1], messages[i], messages[i + 1]];
    const blocks = blocksOf(message ?? {});
    const calls = blocksOf(before ?? {}).flatMap(({ type, id }) => (type === "tool_use" ? id : []));
    const leading = blocks.slice(0, calls.length).map((block) => block.tool_use_id);
    demand(
      calls.every((id) => leading.includes(id)),
      `messages.${i}: tool_use ids were found without tool_result blocks immediately after`,
    );
    demand(
      !blocks.slice(calls.length).some(({ type }) => type === "tool_result"),
      `messages.${i}: unexpected tool_use_id`,
    );
    demand(!message || blocks.length > 0, `messages.${i}: all messages must have non-empty content`);
    demand(!blocks.at(-1)?.type.endsWith("thinking"), `messages.${i}: The final block cannot be thinking`);
    if (message?.role !== "system") continue;
    demand(
      before.role === "user" && (!after || after.role === "assistant"),
      `messages.${i}: system message is misplaced`,
    );
  }
}

function checkThinking(body: Wire, index: number, ledger: Ledger): void {
  for (const { type, signature, data, thinking } of blocksOf(body.messages[index])) {
    if (!type.endsWith("thinking")) continue;
    const bound: Wire = ledger.boundTo(signature ?? data);
    demand(bound && bound.thinking === thinking, `messages.${index}: Invalid \`signature\` in \`thinking\` block`);
    demand(
      bound.prefix === prefixOf(body, index),
      `messages.${index}: The block is bound to a different conversation.`,
    );
  }
}

function nonBlank({ text }: Wire): string {
  demand(text.trim(), "text content blocks must contain non-whitespace text");
  return text;
}

function itemsOf(block: Wire, role: "user" | "assistant"): Item[] {
  switch (block.type) {
    case "text":
      return [{ type: role, text: nonBlank(block) }];
    case "thinking":
    case "redacted_thinking":
      return [{ type: "reasoning", text: block.thinking ?? "", signature: block.signature ?? block.data }];
    case "tool_use":
      demand(legalName.test(block.name) && legalName.test(block.id), "tool_use: String should match pattern");
      demand(block.input?.constructor === Object, "tool_use.input: Input should be a valid dictionary");
      return [{ type: "call", id: block.id, name: block.name, arguments: block.input }];
    case "tool_result": {
      const inner = blocksOf(block);
      const others = inner.filter(({ type }) => type !== "text");
      const sources = inner.filter(({ type }) => type === "search_result");
      demand(!block.is_error || (inner.length > 0 && others.length === 0), "content must be text if is_error is true");
      demand(
        sources.length === 0 || sources.length === inner.length,
        "search results cannot be mixed with other blocks",
      );
      const text = inner
        .filter(({ type }) => type === "text")
        .map(nonBlank)
        .join("\n");
      return [{ type: "result", id: block.tool_use_id, text }, ...others.flatMap((other) => itemsOf(other, role))];
    }
    case "search_result":
      return [{ type: "source", source: block.source, title: block.title, text: block.content.map(nonBlank).join("") }];
    default: {
      const { media_type: mediaType, data: base64 } = block.source ?? {};
      const allowed = block.type === "image" ? /^image\/(png|jpeg|gif|webp)$/ : /^application\/pdf$/;
      demand(allowed.test(mediaType), `${block.type}.source: Input is not of a known kind`);
      return [{ type: "file", mediaType, base64 }];
    }
  }
}
