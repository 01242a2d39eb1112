import type { OfferedTool, PromptEvent } from "../conversation/events.ts";
import type { Prompt } from "../conversation/prompt.ts";
import type { ModelTraits, ToolChoice } from "../providers/provider.ts";
import type { CatalogTool } from "../runtime/app.ts";
import type { Model } from "../runtime/models.ts";
import { chooseOffer } from "../selection/offer.ts";
import { sameJson } from "../util/json.ts";
import { catalogFor } from "./catalog.ts";
import type { TurnContext } from "./turn.ts";

/** Settles which tools the next request offers, and whether that extends the epoch or needs a new one. */
export async function planOffer(
  { round, message, progress }: TurnContext,
  model: Model,
  { instructions, toolChoice }: { instructions: string; toolChoice: ToolChoice },
): Promise<{ names: string[]; events: PromptEvent[] }> {
  const { prompt, found, lastUsed } = round.conversation.history;
  const { epoch } = prompt;
  const continues = epoch && !epoch.voided && epoch.model === model.name && epoch.instructions === instructions;
  const required = typeof toolChoice === "object" ? [toolChoice.tool, ...found] : found;
  const offeredNow = [...prompt.offered.keys()];
  if (continues && progress.rounds > 0 && required.length === 0) return { names: offeredNow, events: [] };

  const { tools, picked, finder } = await chooseOffer(catalogFor(round, message), {
    text: message.answer ? "" : message.sent.text,
    inPlay: new Map(offeredNow.map((name) => [name, lastUsed.get(name) ?? 0])),
    required,
    maxTools: model.traits.maxTools,
  });
  const { verbose, debug } = round.runtime.settings;
  if (verbose || debug)
    round.runtime.log({
      level: "info",
      event: "tools_picked",
      conversation: round.log.key,
      count: picked.length,
      tools: picked,
    });

  const kept = (tool: CatalogTool) => {
    const known = continues ? prompt.offered.get(tool.name) : undefined;
    return known?.digest === tool.digest ? known : undefined;
  };
  const wanted = [
    ...(finder ? [{ spec: finder }] : []),
    ...tools.map((tool) => kept(tool) ?? toOffered(tool, model.providerName)),
  ];
  const change = (continues && extend(prompt, wanted, model.traits)) || [
    { type: "epoch", model: model.name, instructions, tools: wanted },
  ];
  // With the filter off, every turn picks the whole catalogue, which is not worth storing again and again.
  const record: PromptEvent[] =
    round.runtime.settings.tools.autoFilter === false ? [] : [{ type: "picked", names: picked }];
  return { names: wanted.map(({ spec }) => spec.name), events: [...record, ...change] };
}

function toOffered(tool: CatalogTool, provider: string): OfferedTool {
  const { name, description, strict, digest } = tool;
  const parameters = JSON.parse(tool.fitted?.[provider] ?? tool.schema);
  return { spec: { name, description, parameters, strict, options: tool.providerOptions?.[provider] }, digest };
}

/** The events that get to `wanted` by appending, or nothing if this model or this change does not allow that. */
function extend(prompt: Prompt, wanted: OfferedTool[], traits: ModelTraits): PromptEvent[] | undefined {
  const isRedefined = ({ spec, digest }: OfferedTool) => {
    const known = prompt.offered.get(spec.name) ?? prompt.withdrawn.get(spec.name);
    return known && (known.digest !== digest || (!digest && !sameJson(known.spec, spec)));
  };
  if (wanted.some(isRedefined)) return undefined;
  const names = new Set(wanted.map(({ spec }) => spec.name));
  const add = wanted.filter(({ spec }) => !prompt.offered.has(spec.name));
  const remove = [...prompt.offered.keys()].filter((name) => !names.has(name));
  if (add.length === 0 && remove.length === 0) return [];
  if ((add.length > 0 && !traits.addsTools) || (remove.length > 0 && !traits.removesTools)) return undefined;
  return prompt.entries.at(-1)?.role === "assistant" ? undefined : [{ type: "offered", add, remove }];
}
