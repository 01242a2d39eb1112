import type { Entry, ToolSpec } from "../../conversation/content.ts";
import { deepMerge } from "../../util/json.ts";
import { arrayJson, itemsJson, type JsonText, objectJson } from "../common/json-text.ts";
import { keptItems } from "../common/kept-items.ts";
import type { ModelRequest } from "../provider.ts";
import { type Dialect, messagesOf } from "./messages.ts";

const keptTools = keptItems(({ name, description, parameters, strict, options }: ToolSpec) =>
  JSON.stringify(deepMerge({ type: "function", function: { name, description, parameters, strict } }, options)),
);

const renderers = new Map<string, (entries: readonly Entry[]) => JsonText>();

function rendererFor(dialect: Dialect): (entries: readonly Entry[]) => JsonText {
  const key = JSON.stringify(dialect);
  const renderer = renderers.get(key) ?? keptItems((entry: Entry) => itemsJson(messagesOf(entry, dialect)));
  renderers.set(key, renderer);
  return renderer;
}

/** `vendorFields` are laid over what every server takes. */
export function renderRequest(request: ModelRequest, vendorFields: object): JsonText {
  const { instructions, options, toolChoice, tools, traits } = request;
  const { shortIds, needsReasoning, noStreamOptions } = traits.quirks ?? {};
  const stream = options.stream ?? true;
  const choice =
    typeof toolChoice === "object" ? { type: "function", function: { name: toolChoice.tool } } : toolChoice;
  const fields = {
    model: request.model,
    stream,
    stream_options: stream && !noStreamOptions ? { include_usage: true } : undefined,
    // Defaults are left out, because small servers refuse the fields that they do not know.
    tool_choice: tools.length > 0 && choice !== "auto" ? choice : undefined,
    ...vendorFields,
  };
  const system = instructions && JSON.stringify({ role: "system", content: instructions });
  const keptEntries = rendererFor({ shortIds: Boolean(shortIds), needsReasoning: Boolean(needsReasoning) });
  return objectJson(fields, {
    tools: tools.length > 0 ? arrayJson(keptTools(tools)) : undefined,
    messages: arrayJson(system, keptEntries(request.entries)),
  });
}
