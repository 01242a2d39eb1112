import { call, crashAtEveryWrite, createTestApp, ModelError } from "toolround/testing";
import { describe, expect, it } from "vitest";
import { textOf } from "../../shared/conversation/content.ts";
import { runRound } from "../../shared/round/round.ts";
import { allEventsOf, createApi, eventsOf, repliesShown } from "../support/api.ts";
import { expectWellFormed, lastResults, lastRole, wordsOf } from "../support/transcript.ts";
import { checkpoint, plainTool, refundTool, said } from "./fixtures.ts";

const echo = ({ entries }) => `Re: ${textOf(entries.findLast(({ role }) => role === "user").parts)}`;

/** `openStore` gives an empty store each time. */
export function describeRounds(name, openStore) {
  const start = async (options) => createTestApp({ ...options, store: await openStore() });

  describe(`rounds on ${name}`, () => {
    it("answers two messages that arrive at once through two instances, in one order", async () => {
      const store = await openStore();
      const [one, two] = [createTestApp({ store, model: echo }), createTestApp({ store, model: echo })];
      await Promise.all([one.post("a"), two.post("b")]);
      await Promise.all([one.runDue(), two.runDue()]);
      const [first, second] = said(await one.view())[0] === "user: a" ? "ab" : "ba";
      const expected = [`user: ${first}`, `assistant: Re: ${first}`, `user: ${second}`, `assistant: Re: ${second}`];
      expect(said(await one.view())).toEqual(expected);
      expect(said(await two.view())).toEqual(expected);
      expect(one.model.requests.length + two.model.requests.length).toBe(2);
    });

    it("finishes the turn by itself when the process dies at any write, and starts no call twice", async () => {
      let refund = refundTool();
      const create = () => {
        refund = refundTool();
        const model = (request) =>
          lastRole(request) === "user" ? [call("refund", { order: "1" }), call("credit", { order: "2" })] : "Done.";
        return start({ tools: { refund: refund.tool, credit: refund.tool }, model });
      };
      const crashes = await crashAtEveryWrite(create, async (app) => {
        const view = await app.send("Refund both");
        expect(view).toMatchObject({ status: "idle", text: "Done." });
        const orders = refund.runs.map(({ order }) => order);
        expect(orders).toEqual([...new Set(orders)]);
        for (const [i, result] of lastResults(app.model.requests.at(-1)).entries())
          expect(result).toMatch(
            orders.includes(String(i + 1)) ? /^Refunded|^Outcome unknown/ : /^Outcome unknown|did not run/,
          );
        app.model.requests.forEach(expectWellFormed);
      });
      expect(crashes).toBeGreaterThanOrEqual(16);
    });

    it("runs an idempotent tool again after a crash, under the same key", async () => {
      const { tool, runs } = refundTool({ idempotent: true });
      const app = await start({ tools: { refund: tool }, model: ["Hello.", call("refund", { order: "1" }), "Done."] });
      await app.send("Hi");
      app.crash({ write: 4, stored: false });
      const view = await app.send("Refund");
      expect(runs).toEqual([runs[0], runs[0]]);
      expect(view).toMatchObject({ text: "Done.", unknownCalls: [] });
    });

    it("tells the model and the operator of an unknown outcome, and puts a repeat to a person", async () => {
      const { tool, runs } = refundTool();
      const again = call("refund", { order: "1" });
      const app = await start({
        tools: { refund: tool },
        config: { tools: { approval: "approve" } },
        model: ["Hello.", again, again],
      });
      await app.send("Hi");
      app.crash({ write: 4, stored: false });
      const view = await app.send("Refund");
      expect(runs).toHaveLength(1);
      expect(lastResults(app.model.requests.at(-1))[0]).toContain("Outcome unknown");
      expect(view).toMatchObject({
        status: "waiting",
        unknownCalls: [{ tool: "refund" }],
        approvals: [{ caution: expect.stringContaining("may repeat") }],
      });
    });

    it.each([0, 1, 2, "tool"])("pairs every call with a result after a cancel at %s", async (place) => {
      const stop = checkpoint();
      const streamed = async (_, io) => {
        for (const [i, piece] of ["Let ", "me ", "look."].entries()) {
          io.onDelta("text", piece);
          if (i === place) await stop.pass();
        }
        return { text: "Let me look.", calls: [call("slow"), call("slow")] };
      };
      const slow = plainTool((_, { signal }) => {
        stop.pass();
        return new Promise((_, reject) => signal.addEventListener("abort", reject));
      });
      const app = await start({
        tools: { slow },
        config: { limits: { concurrentCalls: 1 } },
        model: [streamed, "Fresh."],
      });
      await app.post("Look");
      const running = app.settle();
      await stop.reached;
      await app.cancel();
      await running;
      expect(await app.view()).toMatchObject({ status: "idle" });
      expect(await app.send("Never mind")).toMatchObject({ status: "idle", text: "Fresh." });
      expectWellFormed(app.model.requests[1]);
      if (place === "tool")
        expect(lastResults(app.model.requests[1])).toEqual([
          expect.stringContaining("Outcome unknown"),
          expect.stringContaining("did not run"),
        ]);
      else expect(wordsOf(app.model.requests[1])).toMatch(/^Look\n.*was cancelled.*\nNever mind$/s);
    });

    it("cancels a message that no round has taken yet, and answers the one behind it", async () => {
      const app = await start({ model: echo });
      await app.post("a");
      await app.post("b");
      await app.cancel();
      await app.settle();
      expect(said(await app.view())).toEqual(["user: a", "user: b", "assistant: Re: b"]);
    });

    it("stops at the round limit, says so, and goes on with the next message", async () => {
      const model = (request) => (wordsOf(request).includes("Stop") ? "Stopped." : call("tick"));
      const app = await start({
        tools: { tick: plainTool(() => "tock") },
        config: { limits: { roundsPerTurn: 3 } },
        model,
      });
      const view = await app.send("Go");
      expect(view).toMatchObject({
        status: "failed",
        error: { code: "round_limit", message: expect.stringContaining("3 rounds") },
      });
      expect(app.model.requests).toHaveLength(3);
      expect(await app.send("Stop")).toMatchObject({ status: "idle", text: "Stopped.", error: undefined });
      expectWellFormed(app.model.requests[3]);
    });

    it("gives a client that reconnects from any event the same text, with nothing doubled", async () => {
      const typed = (reply) => async (_, io) => {
        for (const word of (reply.text ?? "Half a ").split(/(?<= )/)) {
          io.onDelta("text", word);
          await expect
            .poll(() => live.some((event) => event.type === "text" && event.text.endsWith(word)), { timeout: 20_000 })
            .toBe(true);
        }
        return reply;
      };
      const broken = new ModelError("stale_reasoning", "The stream broke.");
      const model = [
        typed({ text: "One moment please. ", calls: [call("tick")] }),
        typed(broken),
        typed({ text: "It said tock." }),
      ];
      const api = createApi({ store: await openStore(), tools: { tick: plainTool(() => "tock") }, model });
      const live = [];
      const response = await api.fetch("/v1/conversations/c/messages", {
        json: { text: "Go" },
        headers: { accept: "text/event-stream" },
      });
      for await (const event of eventsOf(response)) live.push(event);

      const expected = ["One moment please. ", "It said tock."];
      expect(repliesShown(live)).toEqual(expected);
      expect(live.filter(({ type }) => type === "text")).toHaveLength(8);
      expect(live.filter(({ type }) => type === "reset")).toHaveLength(1);
      for (const [i, { id }] of live.entries()) {
        const rest = await allEventsOf(
          api.fetch("/v1/conversations/c/events?until=settled", { headers: { "last-event-id": id } }),
        );
        const seen = [...live.slice(0, i + 1), ...rest];
        expect(repliesShown(seen)).toEqual(expected);
        expect(seen.filter(({ type }) => type === "message")).toHaveLength(4);
      }
    });

    it("stores no blank reply when the model fails, and can be retried", async () => {
      const app = await start({ model: [new ModelError("model_auth", "Bad key."), "", "Hello."] });
      const failed = await app.send("Hi");
      expect(failed).toMatchObject({ status: "failed", text: "", error: { code: "model_auth", message: "Bad key." } });
      expect(said(failed)).toEqual(["user: Hi"]);
      expect(said(await app.retry())).toEqual(["user: Hi", "assistant: Hello."]);
      await expect(app.retry()).rejects.toMatchObject({ code: "not_failed" });
    });

    it("fails the turn after five rounds in a row that die", async () => {
      const dies = () => {
        app.crash({ write: 1, stored: false });
        return "Lost.";
      };
      const app = await start({ model: (request) => (request.entries.length === 1 ? "Hello." : dies()) });
      await app.send("Hi");
      expect(await app.send("Again")).toMatchObject({ status: "failed", error: { code: "no_progress" } });
      expect(app.model.requests).toHaveLength(6);
    });

    it("keeps a message that arrives during a round, at the cost of no second model call", async () => {
      const stop = checkpoint();
      const app = await start({ model: [() => stop.pass().then(() => "First."), "Second."] });
      await app.post("a");
      const running = app.settle();
      await stop.reached;
      await app.post("b");
      await runRound(app.runtime, app.keyOf());
      stop.open();
      await running;
      expect(said(await app.view())).toEqual(["user: a", "assistant: First.", "user: b", "assistant: Second."]);
      expect(app.model.requests).toHaveLength(2);
    });

    it("keeps the lease through a call that outlasts it", async () => {
      const stop = checkpoint();
      const app = await start({
        tools: { slow: plainTool(() => stop.pass().then(() => "ok")) },
        model: [call("slow"), "Done."],
      });
      await app.post("Go");
      const running = app.settle();
      await stop.reached;
      const leaseLeft = async () =>
        (await app.runtime.open(app.keyOf())).conversation.agenda.lease.until - app.clock.now();
      for (let i = 0; i < 5; i++) {
        app.clock.set(app.clock.now() + 8000);
        await expect.poll(leaseLeft, { timeout: 20_000 }).toBeGreaterThan(10_000);
        await runRound(app.runtime, app.keyOf());
      }
      stop.open();
      await running;
      expect(lastResults(app.model.requests[1])).toEqual(["ok"]);
    });

    it("records the result of a round that lost its lease, which settles the unknown outcome", async () => {
      const [store, stop] = [await openStore(), checkpoint()];
      const tools = { slow: plainTool(() => stop.pass().then(() => "Really refunded.")) };
      const frozen = createTestApp({ store, tools, model: [call("slow")] });
      await frozen.post("Go");
      const running = frozen.runDue();
      await stop.reached;

      const next = createTestApp({ store, tools, model: ["I cannot tell.", "It went through."] });
      next.clock.set(frozen.clock.now() + 30_000);
      expect(await next.send("Well?").then(() => next.view())).toMatchObject({ unknownCalls: [{ tool: "slow" }] });
      stop.open();
      await running;
      expect(await next.view()).toMatchObject({ unknownCalls: [] });
      expect(frozen.model.requests).toHaveLength(1);
    });

    it("erases everything on delete, even what a running round then tries to store", async () => {
      const stop = checkpoint();
      const app = await start({
        tools: { slow: plainTool(() => stop.pass().then(() => "secret".repeat(20_000))) },
        model: [call("slow"), "New."],
      });
      await app.post("A secret", {
        files: [{ name: "secret.txt", mediaType: "text/plain", bytes: Uint8Array.of(65) }],
      });
      const running = app.runDue();
      await stop.reached;
      await app.delete();
      stop.open();
      await running;
      await expect(app.view()).rejects.toMatchObject({ code: "not_found" });
      await app.advance("1h");
      expect(JSON.stringify(await app.store.log.read(app.keyOf(), 0))).not.toContain("secret");
      expect((await app.store.attachments.list({ prefix: "", limit: 10 })).items).toEqual([]);
      expect((await app.store.listings.list("conversations", { prefix: "", limit: 10 })).items).toEqual([]);
      expect(said(await app.send("Hello"))).toEqual(["user: Hello", "assistant: New."]);
    });

    it("removes a whole conversation after the retention period, but never one with an open approval", async () => {
      const { tool } = refundTool({ approval: true });
      const app = await start({
        tools: { refund: tool },
        config: { retention: "2d" },
        model: ["Hello.", call("refund", { order: "1" }), "Expired."],
      });
      await app.send("Hi", { conversation: "idle" });
      await app.send("Refund", { conversation: "open" });
      await app.advance("47h");
      expect(await app.view({ conversation: "idle" })).toMatchObject({ text: "Hello." });
      await app.advance("3d");
      await expect(app.view({ conversation: "idle" })).rejects.toMatchObject({ code: "not_found" });
      expect(await app.view({ conversation: "open" })).toMatchObject({ status: "waiting" });
      await app.advance("5d");
      await expect(app.view({ conversation: "open" })).rejects.toMatchObject({ code: "not_found" });
    });
  });
}
