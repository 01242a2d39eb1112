import { type Entry, type ToolResult, textOf } from "../../conversation/content.ts";
import { cancelledText } from "../../conversation/outcomes.ts";
import { finderName } from "../../selection/find-tools.ts";
import type { ModelRequest } from "../provider.ts";
import { type Wish, wishesIn } from "./rules.ts";

const disclaimer = "I am Toolround's offline stand-in, not a language model.";

const help = `${disclaimer} I follow a few fixed rules, with the real tools and approvals. Try:
- What is 17 * 23?
- What time is it in Tokyo?
- Save "buy milk" to notes.txt
- Delete notes.txt (this asks for approval)
- call TOOL {"name": "value"} (for a tool of your own)
Set a provider's key, such as ANTHROPIC_API_KEY, to talk to a real model.`;

const isNotice = (entry: Entry) => entry.role === "user" && textOf(entry.parts).startsWith("<toolround>");
const isMessage = (entry: Entry) => entry.role === "user" && !isNotice(entry);

/** Reports what has come in since the last reply, and makes the calls that the latest message asks for. */
export function respond({ entries, tools, toolChoice, parallelCalls }: ModelRequest): { text: string; calls: Wish[] } {
  const news = entries.slice(entries.findLastIndex(({ role }) => role === "assistant") + 1);
  const isCancel = (entry: Entry) =>
    isNotice(entry) && entry.role === "user" && inWords(entry).startsWith(cancelledText);
  const lines = news.slice(news.findLastIndex(isCancel) + 1).flatMap(report);
  const searched = news.some((entry) => entry.role === "results" && entry.results[0]?.call.name === finderName);
  const answer = (...more: string[]) => ({ text: [...lines, ...more].join("\n"), calls: [] });
  const isNew = news.some(isMessage);
  if (!isNew && !searched) return answer(`(${disclaimer})`);

  const message = entries.findLast(isMessage);
  const asked = message?.role === "user" && toolChoice !== "none" ? wishesIn(textOf(message.parts)) : [];
  const wishes = parallelCalls ? asked : asked.slice(0, 1);
  if (wishes.length === 0) return answer(help);

  const offered = (name: string) => tools.some((tool) => tool.name === name);
  const missing = wishes.map(({ name }) => name).filter((name) => !offered(name));
  if (missing.length === 0) return { ...answer(), calls: wishes };
  if (!isNew || !offered(finderName)) return answer(`I cannot use ${missing.join(" or ")} here.`, `(${disclaimer})`);
  return { ...answer(), calls: [{ name: finderName, arguments: JSON.stringify({ query: missing.join(" ") }) }] };
}

function report(entry: Entry): string[] {
  if (entry.role === "user" && isNotice(entry)) return [inWords(entry)];
  if (entry.role !== "results") return [];
  return entry.results
    .filter(({ call }) => call.name !== finderName)
    .map(({ call, result }) => {
      const text = inWords(result);
      if (text.startsWith(`Call ${call.id}: pending`)) return `${call.name} is still waiting.`;
      return `${call.name} ${result.isError ? "failed" : "returned"}: ${text}`;
    });
}

function inWords({ parts }: Pick<ToolResult, "parts">): string {
  const words = parts.map((part) => {
    if (part.type === "text") return part.text.replace(/^<toolround>\n|\n<\/toolround>$/g, "");
    return part.type === "file" ? `the file ${part.name}` : part.sources.map(({ title }) => title).join(", ");
  });
  return words.join(" ");
}
