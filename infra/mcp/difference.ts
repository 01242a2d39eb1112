import { isRecord, sameJson } from "../../shared/util/json.ts";
import type { Pin, PinnedTool } from "./lock-file.ts";

/** What changed from one pin to the next, as lines. Every text that a model would read is shown whole. */
export function difference(before: Pin | undefined, after: Pin): string[] {
  const [old, fresh] = [before, after].map((pin) => new Map(pin?.tools.map((tool) => [tool.name, tool])));
  const names = [...new Set([...(old?.keys() ?? []), ...(fresh?.keys() ?? [])])].sort();
  return [
    ...(before && before.protocolVersion !== after.protocolVersion
      ? [`~ protocol revision ${before.protocolVersion} → ${after.protocolVersion}`]
      : []),
    ...names.flatMap((name) => toolDifference(name, old?.get(name), fresh?.get(name))),
  ];
}

function toolDifference(name: string, before: PinnedTool | undefined, after: PinnedTool | undefined): string[] {
  if (!after) return [`- ${name}`];
  const contents = (tool?: PinnedTool) => ({ description: tool?.description, parameters: tool?.inputSchema });
  const lines = changes("", contents(before), contents(after)).map((line) => `    ${line}`);
  return lines.length > 0 ? [`${before ? "~" : "+"} ${name}`, ...lines] : [];
}

function changes(path: string, before: unknown, after: unknown): string[] {
  if (sameJson(before, after)) return [];
  if (isRecord(before) && isRecord(after)) {
    const [old, fresh] = [new Map(Object.entries(before)), new Map(Object.entries(after))];
    const keys = new Set([...old.keys(), ...fresh.keys()]);
    return [...keys].flatMap((key) => changes(path ? `${path}.${key}` : key, old.get(key), fresh.get(key)));
  }
  const line = (sign: string, value: unknown) =>
    value === undefined ? [] : `${sign} ${path}: ${JSON.stringify(value)}`;
  return [line("-", before), line("+", after)].flat();
}
