import { expect } from "vitest";
import { textOf } from "../../shared/conversation/content.ts";

/** Checks what every provider demands: each call has its result, in order, straight after it, and no reply is blank. */
export function expectWellFormed({ entries }) {
  expect(entries[0].role).toBe("user");
  for (const [i, entry] of entries.entries()) {
    const before = entries[i - 1];
    const calls = before?.role === "assistant" ? before.parts.filter(({ type }) => type === "call") : [];
    const answered = entry.role === "results" ? entry.results.map(({ call }) => call) : [];
    if (String(answered.map(({ id }) => id)) !== String(calls.map(({ id }) => id)))
      expect.fail(`Unpaired calls at entry ${i}`);
    if (entry.role === "results" && calls.length === 0) expect.fail(`Results without calls at entry ${i}`);
    if (entry.role === "assistant" && entry.parts.length === 0) expect.fail(`A blank reply at entry ${i}`);
    if (before?.role === "tools" && entry.role !== "assistant")
      expect.fail(`A misplaced change of tools at entry ${i}`);
  }
  expect(entries.at(-1).parts?.some(({ type }) => type === "call") ?? false).toBe(false);
}

/** The results that a request gives for the last reply's calls, as text. */
export const lastResults = ({ entries }) =>
  entries.findLast(({ role }) => role === "results").results.map(({ result }) => textOf(result.parts));

/** All the text that a request holds. */
export const wordsOf = ({ entries }) =>
  entries
    .map((entry) =>
      (entry.results?.map(({ result }) => result) ?? [entry]).map(({ parts = [] }) => textOf(parts)).join("\n"),
    )
    .join("\n");

export const lastRole = ({ entries }) => entries.findLast(({ role }) => role !== "tools").role;
