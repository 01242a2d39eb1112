import { describe, expect, test } from "vitest";
import { attachment, searchResults } from "../../../../shared/index.ts";
import { pdf, png, tool, useStandIns } from "./harness.ts";

const done = { text: "Done." };
const hosts = await useStandIns();
const reasoning = [{ text: "Let me think… “carefully”.\n" }, { text: "" }, { text: "", redacted: true }];
const isSummary = ({ instructions }) => instructions.startsWith("Summarize");

describe.each(hosts)("$name", ({ standIn, start, sent, can, model }) => {
  test.each([true, false])("reasoning returns byte for byte after a reload (streamed: %s)", async (stream) => {
    const app = start({ tools: { pay: tool("paid", { approval: true }) }, config: { modelOptions: { stream } } });
    standIn.script({ reasoning, text: "Paying.", calls: [{ name: "pay" }, { name: "missing" }] }, done);
    const { approvals, messages } = await app.send("Go");
    expect(messages[1].reasoning).toBe(reasoning[0].text);
    app.redeploy({});
    await app.decide(approvals[0], "approve");
    expect(
      sent("reasoning")
        .map(({ text }) => text)
        .join(""),
    ).toBe(reasoning[0].text);
    expect(sent("reasoning").flatMap(({ signature }) => signature ?? [])).toEqual(standIn.signatures());
    expect(standIn.signatures().length >= reasoning.length).toBe(can.reasoning === "signed");
  });

  test("each request extends the one before, through a pending approval and its late outcome", async () => {
    const app = start({ tools: { pay: tool("paid", { approval: true }) } });
    standIn.script({ reasoning, calls: [{ name: "pay" }] }, { reasoning, text: "Still waiting." }, done);
    const { approvals } = await app.send("Go");
    await app.send("Any news?");
    expect(await app.decide(approvals[0], "approve")).toMatchObject(done);
    const [, second, third] = standIn.requests;
    expect(third.items.slice(0, second.items.length)).toEqual(second.items);
    expect(third.items.at(-1).text).toContain("paid");
  });

  test.each(hosts.filter((host) => host.model !== model))(
    "a conversation with files and reasoning moves to $name and back",
    async (next) => {
      const tools = {
        files: tool(() => [attachment(png, { name: "a.png" }), attachment(pdf, { name: "b.pdf" })]),
        search: tool(searchResults([{ source: "s", title: "Title", text: "A fact." }])),
      };
      const turn = [
        { reasoning, calls: [{ name: "files" }, { name: "search" }] },
        { reasoning, ...done, citations: [{ source: "s", title: "Title", citedText: "A fact." }] },
      ];
      const app = start({ tools });
      standIn.script(...turn, done);
      next.standIn.script(...turn);
      await app.send("One", { files: [{ name: "mine.png", mediaType: "image/png", bytes: png }] });
      app.reconfigure({ model: next.model });
      expect(await app.send("Two")).toMatchObject({ status: "idle", ...done });
      expect(next.standIn.requests[0].items.filter(({ type }) => type === "file")).toHaveLength(
        2 * next.can.images + next.can.pdfs,
      );
      app.reconfigure({});
      expect(await app.send("Three")).toMatchObject({ status: "idle", ...done });
      expect(sent("result")).toHaveLength(4);

      const bodies = JSON.stringify([next.standIn.requests[0].body, standIn.requests.at(-1).body]);
      for (const bound of ["carefully", ...standIn.signatures(), ...next.standIn.signatures()])
        expect(bodies).not.toContain(bound);
    },
  );

  test.each([1, 2, 3, 4, 5, 6, 7])(
    "an overflow at request %i is compacted, keeping pairs and a pending approval",
    async (position) => {
      const tools = { pay: tool("paid", { approval: true }), read: tool("A page. ".repeat(50)) };
      const app = start({ tools });
      const read = { reasoning, calls: [{ name: "read" }, { name: "read" }] };
      const steps = [{ reasoning, calls: [{ name: "pay" }] }, read, read, done, read, read, done, done].toSpliced(
        position,
        0,
        { fail: "context_length" },
      );
      standIn.always((seen) => (isSummary(seen) ? { text: "The gist." } : steps.shift()));
      const { approvals } = await app.send("Pay");
      await app.send("Read");
      await app.send("Read more");
      const view = await app.decide(approvals[0], "approve");
      expect([view.status, steps, tools.pay.runs.length]).toEqual(["idle", [], 1]);
      expect(sent("user")[0].text).toContain("The gist.");
      expect(view.messages.filter(({ role }) => role === "tool")).toHaveLength(9);
    },
  );

  test("a conversation is compacted before it outgrows the window", async () => {
    const app = start({ config: { models: { [model]: { contextWindow: 4000 } } } });
    standIn.always((seen) => {
      const input = Math.ceil(JSON.stringify(seen.items).length / 4);
      expect(input).toBeLessThan(4000);
      return {
        text: isSummary(seen) ? "The gist." : "Noted.",
        usage: { input, output: 2, cacheRead: 0, cacheWrite: 0 },
      };
    });
    for (let i = 0; i < 15; i++)
      expect(await app.send("word ".repeat(400))).toMatchObject({ status: "idle", text: "Noted." });
    expect(standIn.requests.some(isSummary)).toBe(true);
  });

  test.each([true, false])(
    "usage is counted by round and in total, against a budget (streamed: %s)",
    async (stream) => {
      const cacheWrite = can.cacheWrites ? 30 : 0;
      const usage = { input: 100, output: 21, cacheRead: 400, cacheWrite };
      standIn.always({ calls: [{ name: "again" }], usage });
      const app = start({
        tools: { again: tool("") },
        config: { limits: { tokensPerTurn: 1000 }, modelOptions: { stream } },
      });
      const view = await app.send("Go");
      expect(view.messages[1].usage).toEqual(usage);
      expect(view).toMatchObject({
        error: { code: "token_budget" },
        usage: { input: 200, output: 42, cacheRead: 800, cacheWrite: 2 * cacheWrite },
      });
    },
  );

  test("half of an emoji never reaches the provider", async () => {
    standIn.script({ calls: [{ name: "cut" }] }, done);
    await start({ tools: { cut: tool("🙂🙂".slice(0, 3)) } }).send("\ude42 and \\ud83d");
    expect([sent("user")[0].text, sent("result")[0].text]).toEqual(["\ufffd and \\ud83d", "🙂\ufffd"]);
  });

  test("a signature that the provider no longer accepts is dropped, and the turn goes on", async () => {
    const app = start();
    standIn.script({ reasoning, ...done });
    await app.send("One");
    standIn.reset();
    standIn.script(done);
    expect(await app.send("Two")).toMatchObject({ status: "idle" });
    expect(standIn.refusals.splice(0)).toHaveLength(can.reasoning === "signed" ? 1 : 0);
  });

  test("TOOLROUND_DEBUG logs the payload that was sent, and no credential", async () => {
    standIn.script(done);
    const app = start({ tools: { a: tool("") }, env: { ...standIn.env, TOOLROUND_DEBUG: "true" } });
    await app.send("Go");
    expect(app.logs.flatMap(({ payload }) => payload ?? [])).toEqual([standIn.requests[0].body]);
    for (const secret of Object.values(standIn.env)) expect(JSON.stringify(app.logs)).not.toContain(secret);
  });
});
