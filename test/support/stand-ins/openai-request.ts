import { createHash } from "node:crypto";
import { type Api, demand, type Item, type Ledger } from "./api.ts";
import { checkFunction, checkKnown, checkName, checkSchema, fileOf, imageTypes } from "./openai-rules.ts";

export const key = "sk-stand-in-openai";

const parameters = `model input instructions tools tool_choice parallel_tool_calls store stream include reasoning text
  max_output_tokens temperature top_p prompt_cache_options prompt_cache_key service_tier metadata safety_identifier`;

/** What reasoning is bound to: all that comes before the input item at `position`. */
export const prefixOf = ({ model, instructions, tools, input }, position: number): string =>
  createHash("sha256")
    .update(JSON.stringify([model, instructions, tools, input.slice(0, position)]))
    .digest("hex");

export const read: Api["read"] = ({ path, headers, body }, ledger) => {
  demand(path === "/v1/responses", `Invalid URL (POST ${path})`);
  demand(headers.authorization === `Bearer ${key}`, "Incorrect API key provided.", "auth");
  checkKnown(body, parameters);
  demand(body.store === false, "This organization has zero data retention.");
  demand(body.input?.length > 0, "One of 'input' or 'previous_response_id' must be provided.");
  demand(!(body.max_output_tokens < 16), "Invalid 'max_output_tokens': integer below minimum value.");
  demand(body.temperature === undefined || body.reasoning?.effort === "none", "Unsupported parameter: 'temperature'.");
  const format = body.text?.format;
  if (format?.type === "json_schema") checkSchema(format.schema, format.strict, `response_format '${format.name}'`);

  const declared = [...(body.tools ?? []), ...body.input.flatMap((item) => item.tools ?? [])];
  const functions = new Map(declared.filter(({ type }) => type === "function").map((tool) => [tool.name, tool]));
  for (const tool of functions.values()) checkFunction(tool);
  const choice = body.tool_choice ?? "auto";
  const named = choice.type === "function" ? [choice] : (choice.tools ?? []);
  for (const { name } of named) demand(!name || functions.has(name), `Tool choice '${name}' not found in 'tools'.`);
  demand(choice !== "required" || declared.length > 0, "Tool choice 'required' must be specified with 'tools'.");
  return {
    stream: body.stream === true,
    instructions: body.instructions ?? "",
    tools: [...functions.values()]
      .filter(({ name }) => choice.type !== "allowed_tools" || named.some((tool) => tool.name === name))
      .map((entry) => ({ name: entry.name, parameters: entry.parameters, entry })),
    toolChoice: choice.type === "function" ? { tool: choice.name } : (choice.mode ?? choice),
    parallelCalls: body.parallel_tool_calls !== false,
    maxTokens: body.max_output_tokens,
    items: itemsOf(body, ledger),
  };
};

function itemsOf(body, ledger: Ledger): Item[] {
  const open = new Set<string>();
  const used = new Set<string>();
  const items = body.input.flatMap((item, position): Item[] => {
    switch (item.type ?? "message") {
      case "message":
        demand(open.size === 0 || item.role === "assistant", `No tool output found for function call ${[...open]}.`);
        return contentOf(item.content, item.role === "assistant" ? "output_text" : "input_text", { type: item.role });
      case "reasoning":
        return reasoningOf(body, position, ledger);
      case "function_call":
        checkKnown(item, "type id call_id name arguments status namespace caller", `input[${position}].`);
        checkName(item.name);
        demand(item.call_id?.length <= 64 && !used.has(item.call_id), `Invalid or duplicate call_id ${item.call_id}.`);
        open.add(item.call_id);
        used.add(item.call_id);
        return [{ type: "call", id: item.call_id, name: item.name, arguments: parsed(item.arguments) }];
      case "function_call_output":
        demand(open.delete(item.call_id), `No tool call found for function call output with call_id ${item.call_id}.`);
        return contentOf(item.output, "input_text", { type: "result", id: item.call_id });
      default:
        demand(item.type === "additional_tools" && item.role === "developer", `Invalid value: '${item.type}'.`);
        demand(item.tools.length > 0, "Invalid 'tools': empty array.");
        return [];
    }
  });
  demand(open.size === 0, `No tool output found for function call ${[...open]}.`);
  return items;
}

/** Arguments are free text to this API. */
function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return {};
  }
}

function contentOf(content, textType: string, owner): Item[] {
  if (typeof content === "string") return [{ ...owner, text: content }];
  const texts = content.filter(({ type }) => type === textType).map(({ text }) => text);
  const files = content
    .filter(({ type }) => type !== textType)
    .map((part) => {
      if (part.type === "input_image") return fileOf(part.image_url, imageTypes);
      demand(part.type === "input_file" && part.filename, `Invalid value: '${part.type}'.`);
      return fileOf(part.file_data, /^application\/pdf$/);
    });
  return [{ ...owner, text: texts.join("\n") }, ...files];
}

function reasoningOf(body, position: number, ledger: Ledger): Item[] {
  const { id, summary, encrypted_content: signature } = body.input[position];
  const next = body.input[position + 1];
  demand(Array.isArray(summary), `Missing required parameter: 'input[${position}].summary'.`);
  demand(signature, `Item with id '${id}' not found. Items are not persisted when 'store' is set to false.`);
  const issued = ledger.boundTo(signature) as { id: string; position: number; prefix: string } | undefined;
  demand(issued?.id === id, `The encrypted content for item ${id} could not be verified.`);
  demand(
    next?.id && (next.role === "assistant" || ["function_call", "reasoning"].includes(next.type)),
    `Item '${id}' of type 'reasoning' was provided without its required following item.`,
  );
  // After a change to its prefix, reasoning is dropped with no error.
  if (issued.prefix !== prefixOf(body, issued.position)) return [];
  return [{ type: "reasoning", text: summary.map(({ text }) => text).join("\n\n"), signature }];
}
