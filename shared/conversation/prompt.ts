import type { CallPart, Entry, FilePart, InputPart, ReplyPart, ToolResult, ToolSpec } from "./content.ts";
import type { OfferedTool, PromptEvent } from "./events.ts";
import { defuse, notice } from "./notice.ts";

/** What the model is sent. Within an epoch it only grows. */
export interface Prompt {
  /** `voided` when the next request has to start a new one. */
  epoch: { model: string; instructions: string; tools: ToolSpec[]; voided?: boolean } | undefined;
  entries: Entry[];
  /** The tools on offer now, in order. */
  offered: Map<string, OfferedTool>;
  /** Each tool that this epoch has offered and withdrawn. */
  withdrawn: Map<string, OfferedTool>;
  /** The provider's count of tokens, and how many entries it covered. */
  measured: { tokens: number; entries: number } | undefined;
}

export const emptyPrompt = (): Prompt => ({
  epoch: undefined,
  entries: [],
  offered: new Map(),
  withdrawn: new Map(),
  measured: undefined,
});

/** The prompt as it will be once these events are stored. */
export function previewPrompt(prompt: Prompt, events: readonly PromptEvent[]): Prompt {
  const preview = { ...prompt, entries: [...prompt.entries] };
  for (const event of events) applyToPrompt(preview, event);
  return preview;
}

const byName = (tools: OfferedTool[]) => tools.map((tool) => [tool.spec.name, tool] as const);

export function applyToPrompt(prompt: Prompt, event: PromptEvent): void {
  switch (event.type) {
    case "epoch":
      prompt.epoch = {
        model: event.model,
        instructions: event.instructions,
        tools: event.tools.map(({ spec }) => spec),
      };
      prompt.entries = prompt.entries.flatMap(unbound);
      prompt.offered = new Map(byName(event.tools));
      prompt.withdrawn = new Map();
      prompt.measured = undefined;
      break;
    case "offered": {
      const before = [...prompt.offered];
      prompt.offered = new Map([...before.filter(([name]) => !event.remove.includes(name)), ...byName(event.add)]);
      prompt.withdrawn = new Map([...prompt.withdrawn, ...before.filter(([name]) => event.remove.includes(name))]);
      prompt.entries.push({ role: "tools", add: event.add.map(({ spec }) => spec), remove: event.remove });
      break;
    }
    case "told":
      prompt.entries.push({ role: "user", parts: event.parts });
      break;
    case "compacted":
      prompt.entries = [{ role: "user", parts: event.summary }, ...prompt.entries.slice(event.keepFrom)];
      voidEpoch(prompt);
      break;
    case "withdrawn": {
      const parts = [notice(event.text)];
      const start = firstUnanswered(prompt.entries);
      prompt.entries = prompt.entries.map((entry, i, all) => {
        if (i < start || i === all.length - 1) return entry;
        if (entry.role !== "results") return { role: "user", parts };
        return {
          role: "results",
          results: entry.results.map(({ call, result }) => ({ call, result: { parts, isError: result.isError } })),
        };
      });
      break;
    }
    case "voided": {
      const { from, text } = event.withoutFiles ?? {};
      if (text) prompt.entries.push(...mapFiles(prompt.entries.splice(from ?? 0), (file) => inPlaceOf(file, text)));
      voidEpoch(prompt);
    }
  }
}

/** Where the entries begin that no provider has accepted yet. */
export const firstUnanswered = (entries: readonly Entry[]): number =>
  entries.findLastIndex(({ role }) => role === "assistant") + 1;

/** Says why a file is not there. Its name is someone else's text, so that stays outside the notice. */
export const inPlaceOf = (file: FilePart, reason: string): InputPart => ({
  type: "text",
  text: `${notice(reason).text}\nThe file's name: ${defuse(JSON.stringify(file.name))}`,
});

function voidEpoch(prompt: Prompt): void {
  if (prompt.epoch) prompt.epoch = { ...prompt.epoch, voided: true };
  prompt.measured = undefined;
}

/** An entry without what tied it to an earlier prefix or provider. */
function unbound(entry: Entry): Entry | Entry[] {
  switch (entry.role) {
    case "user":
      return entry;
    case "tools":
      return [];
    case "results":
      return { role: "results", results: entry.results.map(({ call, result }) => ({ call: plainCall(call), result })) };
    case "assistant": {
      const parts = entry.parts.flatMap((part): ReplyPart | [] => {
        if (part.type === "call") return plainCall(part);
        return part.type === "text" && part.text ? { type: "text", text: part.text } : [];
      });
      return parts.some((part) => part.type === "call" || part.text.trim()) ? { role: "assistant", parts } : [];
    }
  }
}

const plainCall = ({ id, name, arguments: input }: CallPart): CallPart => ({
  type: "call",
  id,
  name,
  arguments: input,
});

const hasFile = (holder: Pick<ToolResult, "parts">) => holder.parts.some((part) => part.type === "file");

/** Passes each file through `replace`, which is also told the tool that returned it. Other entries keep their identity. */
export function mapFiles(entries: readonly Entry[], replace: (file: FilePart, tool?: string) => InputPart): Entry[] {
  return entries.map((entry): Entry => {
    if (entry.role === "user" && hasFile(entry))
      return { role: "user", parts: entry.parts.map((part) => (part.type === "file" ? replace(part) : part)) };
    if (entry.role !== "results" || !entry.results.some(({ result }) => hasFile(result))) return entry;
    const results = entry.results.map(({ call, result }) => {
      const parts = result.parts.map((part) => (part.type === "file" ? replace(part, call.name) : part));
      return { call, result: { ...result, parts } };
    });
    return { role: "results", results };
  });
}

export function filesIn(entry: Entry): FilePart[] {
  const parts =
    entry.role === "results"
      ? entry.results.flatMap(({ result }) => result.parts)
      : entry.role === "user"
        ? entry.parts
        : [];
  return parts.filter((part) => part.type === "file");
}

export const holdsFiles = (entries: readonly Entry[]): boolean => entries.some((entry) => filesIn(entry).length > 0);
