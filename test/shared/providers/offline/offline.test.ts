import { expect, test } from "vitest";
import { textOf } from "../../../../shared/conversation/content.ts";
import { notice } from "../../../../shared/conversation/notice.ts";
import { provider } from "../../../../shared/providers/offline/index.ts";
import { assistant, call, spec, text, user } from "../../../support/entries.ts";
import { callModel } from "../../../support/model-call.ts";

const builtIn = ["calculator", "current_date_time_tool", "disk_tool"];

async function reply(entries, names = builtIn) {
  const { parts, deltas } = await callModel(
    provider,
    {},
    { model: "rules", entries, tools: names.map((name) => spec(name)) },
  );
  expect(deltas.text).toBe(textOf(parts));
  const calls = parts.filter(({ type }) => type === "call").map((part) => [part.name, JSON.parse(part.arguments)]);
  return { text: deltas.text, calls };
}

const ran = (name, words, more = {}) => [
  assistant(call("c", name)),
  { role: "results", results: [{ call: call("c", name), result: { parts: [text(words)], ...more } }] },
];
const sum = (expression) => ["calculator", { expression }];
const time = (timezone) => ["current_date_time_tool", { timezone }];
const disk = (args) => ["disk_tool", args];

test.each([
  ["What is 17 * 23?", sum("17 * 23")],
  ["what's 6 times 7.", sum("6 * 7")],
  ["Calculate sqrt(16) + 2^3 please", sum("sqrt(16) + 2^3")],
  ["15% of 80", sum("15 / 100 * 80")],
  ["What time is it?", time(undefined)],
  ["What time is it in New York right now?", time("America/New_York")],
  ["What is 1+1 and what time is it in tokyo?", sum("1+1"), time("Asia/Tokyo")],
  [
    'Save "salt and pepper" to notes/list.txt.',
    disk({ action: "write", path: "notes/list.txt", text: "salt and pepper" }),
  ],
  [
    'Write "time to go, then delete it" to a.txt',
    disk({ action: "write", path: "a.txt", text: "time to go, then delete it" }),
  ],
  ["Overwrite a.txt with hello", disk({ action: "write", path: "a.txt", text: "hello", overwrite: true })],
  ["Please delete the file notes.txt", disk({ action: "delete", path: "notes.txt" })],
  ["rename a.txt to b.txt", disk({ action: "move", path: "a.txt", destination: "b.txt" })],
  ["Which files do I have?", disk({ action: "list" })],
  ["Read notes.txt", disk({ action: "read", path: "notes.txt" })],
  ['call calculator {"expression": "1"}', sum("1")],
])("%s", async (message, ...calls) => {
  expect((await reply([user(message)])).calls).toEqual(calls);
});

test.each(["Write me a poem", "I have 3 cats", "1+".repeat(500_000)])(
  "it says what it is when no rule fits (%#)",
  async (message) => {
    expect(await reply([user(message)])).toEqual({ text: expect.stringContaining("not a language model"), calls: [] });
  },
);

test("it searches once for a tool that is not offered", async () => {
  const asked = [user("2+2")];
  const searched = [...asked, ...ran("find_tools", "…")];
  expect((await reply(asked, ["find_tools"])).calls).toEqual([["find_tools", { query: "calculator" }]]);
  expect((await reply(searched, ["find_tools", "calculator"])).calls).toEqual([sum("2+2")]);
  expect(await reply(searched, ["find_tools"])).toEqual({
    text: expect.stringContaining("cannot use calculator"),
    calls: [],
  });
});

test("it reports results, failures and late outcomes, and repeats no call", async () => {
  const reports = async (...entries) => {
    const { text, calls } = await reply([user("Delete a.txt"), ...entries]);
    expect(calls).toEqual([]);
    return text;
  };
  expect(await reports(...ran("disk_tool", "gone"))).toMatch(/^disk_tool returned: gone\n.*not a language model/);
  expect(await reports(...ran("disk_tool", "denied", { isError: true }))).toContain("disk_tool failed: denied");
  expect(await reports(assistant("Waiting."), user(notice("It has finished.")))).toMatch(/^It has finished\.\n/);
});
