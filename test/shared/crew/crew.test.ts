import { call, createTestApp } from "toolround/testing";
import { describe, expect, it } from "vitest";
import { textOf } from "../../../shared/conversation/content.ts";
import { checkpoint, plainTool, refundTool } from "../../scenarios/fixtures.ts";
import { createApi } from "../../support/api.ts";
import { expectWellFormed, lastResults, lastRole, wordsOf } from "../../support/transcript.ts";

const skills = { sums: "Add numbers with care.", poems: "Answer in rhyme." };
const isCrewmate = (request) => request.instructions.includes("one of a crew");
const lastText = ({ entries }) => textOf(entries.findLast(({ role }) => role === "user").parts);

/** Makes the calls that a message holds as JSON, and then repeats their results. Other text is echoed. */
function obedient(request) {
  expectWellFormed(request);
  if (lastRole(request) === "results") return lastResults(request).join(" | ");
  const text = lastText(request);
  return text.startsWith("[") ? JSON.parse(text) : `Heard: ${text}`;
}

const calls = (...list) => JSON.stringify(list);
const recruit = (name, more = {}) => call("recruit_robot", { name, ...more });
const assign = (name, task) => call("assign_robot", { name, task });
const refund = calls(call("refund", { order: "7", amount: 100 }));
const otherRefund = calls(call("refund", { order: "8" }));

async function withCrew(options = {}, message = {}) {
  const app = createTestApp({ skills, model: obedient, ...options });
  await app.send(calls(recruit("Ann", { skills: ["sums"], instructions: "Be brief." }), recruit("bob")), message);
  return app;
}

describe("a crew", () => {
  it("gives each crewmate its skills and a history of its own, and brings back the answers", async () => {
    const app = await withCrew();
    const view = await app.send(calls(assign("ann", "2 + 2"), assign("BOB", "A poem")));
    expect(view).toMatchObject({
      status: "idle",
      text: "Heard: 2 + 2 | Heard: A poem",
      crew: [{ name: "ann", skills: ["sums"] }, { name: "bob" }],
    });
    const [ann] = app.model.requests.filter((request) => request.instructions.includes("You are ann"));
    expect(ann.instructions).toMatch(/Be brief.\n\nAdd numbers with care.$/);
    expect(wordsOf(ann)).toBe("2 + 2");
  });

  it("leaves the lead without a round, a lease or a wake time while a crewmate works", async () => {
    const stop = checkpoint();
    const app = await withCrew({ tools: { slow: plainTool(() => stop.pass().then(() => "ok")) } });
    await app.post(calls(assign("ann", calls(call("slow")))));
    const running = app.settle();
    await stop.reached;
    const lead = await app.runtime.open(app.keyOf());
    await expect
      .poll(() => lead.refresh().then(() => lead.conversation.agenda))
      .toMatchObject({ lease: undefined, outbox: [] });
    expect(await app.view()).toMatchObject({ status: "running" });
    stop.open();
    await running;
    expect(await app.view()).toMatchObject({ status: "idle", text: "ok" });
  });

  it("reskills with a fresh history, and leaves the crewmate as it was after a mistake", async () => {
    const app = await withCrew();
    await app.send(calls(assign("ann", "first")));
    const mistake = await app.send(calls(call("reskill_robot", { name: "ann", skills: ["chess"] })));
    expect(mistake.text).toBe('There is no skill "chess". There are: sums, poems.');
    await app.send(calls(assign("ann", "second")));
    expect(wordsOf(app.model.requests.findLast(isCrewmate))).toContain("first");

    await app.send(calls(call("reskill_robot", { name: "ann", skills: ["poems"] })));
    await app.send(calls(assign("ann", "third")));
    const request = app.model.requests.findLast(isCrewmate);
    expect(wordsOf(request)).toBe("third");
    expect(request.instructions).toMatch(/Be brief.\n\nAnswer in rhyme.$/);
  });

  it("takes only a configured model, a free name and a crew within the limit", async () => {
    const app = await withCrew({ config: { models: { "scripted/small": {} }, limits: { crewSize: 3 } } });
    const say = async (...list) => (await app.send(calls(...list))).text;
    expect(await say(recruit("cy", { model: "scripted/huge" }))).toContain(
      "Use one of: scripted/model, scripted/small.",
    );
    expect(await say(recruit("ANN"), recruit("crew"))).toMatch(/is taken.*is taken/);
    expect(await say(recruit("cy", { model: "scripted/small" }), recruit("di"))).toMatch(
      /cy is ready.*limits.crewSize/,
    );
    expect(await say(assign("eve", "x"))).toBe("There is no crewmate eve. The crew is: ann, bob, cy.");
    await say(assign("cy", "x"));
    expect(app.model.requests.findLast(isCrewmate).model).toBe("small");
  });

  it("answers @name and @crew with no call of the lead's model, and leaves other mentions to the lead", async () => {
    const app = await withCrew();
    const before = app.model.requests.length;
    expect((await app.send("@Ann, what is 2 + 2?")).text).toBe("ann: Heard: what is 2 + 2?");
    expect((await app.send("@crew hello")).text).toBe("ann: Heard: hello\n\nbob: Heard: hello");
    expect(app.model.requests.slice(before).map(isCrewmate)).toEqual([true, true, true]);
    expect((await app.send("@eve hello")).text).toBe("Heard: @eve hello");
  });

  it("is open to end users and webhooks only through an agent with `crew`", async () => {
    const agents = { boss: { public: true, crew: true } };
    const app = createTestApp({ skills, model: obedient, config: { agents } });
    expect((await app.send(calls(recruit("ann")), { user: "u" })).text).toContain("No tool of that name");
    expect((await app.send(calls(recruit("ann")), { user: "v", agent: "boss" })).text).toContain("ann is ready");
    const caller = { kind: "webhook", id: "github", owner: "webhook:github" };
    app.redeploy({ config: { agents: { default: { tools: { allowed: ["robot"] } } } } });
    expect((await app.send(calls(recruit("ann")), { caller })).text).toContain("No tool of that name");
  });

  it("never has more tools, a looser mode or more depth than the lead", async () => {
    const { tool, runs } = refundTool({ approval: true });
    const app = await withCrew({ tools: { refund: tool }, config: { tools: { approval: "approve" } } });
    expect((await app.send(calls(assign("ann", refund)), { tools: { rejected: ["refund"] } })).text).toContain(
      "No tool of that name",
    );
    expect((await app.send(calls(assign("ann", refund)), { tools: { approval: "deny" } })).text).toContain('is "deny"');
    expect((await app.send(calls(assign("ann", calls(recruit("cy")))))).text).toContain("No tool of that name");
    expect(runs).toEqual([]);
  });

  it("puts a crewmate's approval to the approver from the lead's conversation, and runs what they approved", async () => {
    const { tool, runs } = refundTool({ approval: { approvers: ["finance"], editable: ["amount"] } });
    const notified = [];
    const app = await withCrew({
      tools: { refund: tool },
      config: { approvers: { finance: { notify: (sent) => notified.push(sent) } } },
    });
    const waiting = await app.send(calls(assign("ann", refund)));
    expect(waiting).toMatchObject({
      status: "waiting",
      approvals: [{ tool: "refund", arguments: { amount: 100 }, conversation: { id: "test" } }],
    });
    expect(notified.map(({ approval }) => approval.id)).toEqual([waiting.approvals[0].id]);
    expect((await app.send("Any news?")).text).toBe("Heard: Any news?");

    const done = await app.decide(waiting.approvals[0], { decision: "approve", arguments: { amount: 60 } });
    expect(runs).toMatchObject([{ amount: 60 }]);
    expect(done).toMatchObject({ status: "idle", text: expect.stringContaining("Refunded 7.") });
  });

  it("works through two tasks for one crewmate in turn, and reports each as it was", async () => {
    const { tool, runs } = refundTool({ approval: true });
    const app = await withCrew({ tools: { refund: tool } });
    const first = await app.send(calls(assign("ann", refund), assign("ann", otherRefund)));
    const second = await app.decide(first.approvals[0], "approve");
    expect((await app.decide(second.approvals[1], "approve")).text).toBe("Refunded 7. | Refunded 8.");
    expect(runs).toHaveLength(2);
  });

  it.each([
    ["two crewmates", [assign("ann", refund), assign("bob", refund)]],
    ["the lead and a crewmate", [...JSON.parse(refund), assign("ann", refund)]],
  ])("asks once and runs once when %s make the same gated call", async (_, both) => {
    const { tool, runs } = refundTool({ approval: { approvers: ["finance"] } });
    const notified = [];
    const config = { approvers: { finance: { notify: (sent) => notified.push(sent) } } };
    const app = await withCrew({ tools: { refund: tool }, config });
    const pending = (await app.send(calls(...both))).approvals.filter(({ status }) => status === "pending");
    expect([pending.length, notified.length]).toEqual([1, 1]);
    const { status, text } = await app.decide(pending[0], "approve");
    expect([status, runs.length]).toEqual(["idle", 1]);
    expect(text).toContain("the same call to a person already");

    const later = await app.send(calls(assign("bob", refund)));
    expect(later.approvals.at(-1).status).toBe("pending");
  });

  it("refuses the same gated call from a slower crewmate, after the first has run", async () => {
    const { tool, runs } = refundTool({ approval: true });
    const stop = checkpoint();
    const model = async (request) => {
      if (request.instructions.includes("You are bob") && lastRole(request) === "user") await stop.pass();
      return obedient(request);
    };
    const api = createApi({ skills, model, tools: { refund: tool } });
    await api.say("c", calls(recruit("ann"), recruit("bob")));
    const pending = async () => (await api.json("/v1/approvals")).items.filter(({ status }) => status === "pending");
    await api.fetch("/v1/conversations/c/messages", {
      json: { text: calls(assign("ann", refund), assign("bob", refund)) },
    });
    const eventually = (read) => expect.poll(read, { timeout: 20_000 });
    await eventually(pending).toHaveLength(1);
    await api.fetch(`/v1/approvals/${(await pending())[0].id}`, { json: { decision: "approve" } });
    await eventually(() => runs).toHaveLength(1);
    stop.open();
    await eventually(() => api.json("/v1/conversations/c")).toMatchObject({ status: "idle" });
    expect(runs).toHaveLength(1);
  });

  it("lets another crewmate ask for a call again once the first request was cancelled", async () => {
    const app = await withCrew({ tools: { refund: refundTool({ approval: true }).tool } });
    await app.send(`@ann ${refund}`);
    await app.send("@bob hello");
    await app.cancel();
    const { approvals } = await app.send(`@bob ${refund}`);
    expect(approvals.map(({ status }) => status)).toEqual(["cancelled", "pending"]);
  });

  it("passes down a denial and an expiry", async () => {
    const { tool, runs } = refundTool({ approval: true });
    const app = await withCrew({ tools: { refund: tool } });
    const { approvals } = await app.send(calls(assign("ann", refund), assign("bob", otherRefund)));
    expect(await app.decide(approvals[0], "deny")).toMatchObject({ status: "waiting" });
    await app.advance("8d");
    expect((await app.view()).text.split(" | ").sort()).toEqual([
      expect.stringContaining("expired"),
      expect.stringContaining("denied"),
    ]);
    expect(runs).toEqual([]);
  });

  it("works two levels deep when the limit allows it", async () => {
    const { tool, runs } = refundTool({ approval: true });
    const app = await withCrew({ tools: { refund: tool }, config: { limits: { crewDepth: 2 } } });
    await app.send(calls(assign("ann", calls(recruit("cy")))));
    const { approvals } = await app.send(calls(assign("ann", calls(assign("cy", refund)))));
    expect(await app.decide(approvals[0], "approve")).toMatchObject({ status: "idle", text: "Refunded 7." });
    expect(runs).toHaveLength(1);
  });

  it("puts a repeat to a person anywhere in the crew once a crewmate's outcome is unknown", async () => {
    const parameters = { type: "object", properties: { n: { type: "number" } } };
    const app = await withCrew({
      tools: { hang: plainTool(() => new Promise(() => {}), { timeout: 10, parameters }) },
    });
    await app.send(calls(assign("ann", calls(call("hang")))));
    const view = await app.send(calls(call("hang", { n: 1 }), assign("bob", calls(call("hang", { n: 2 })))));
    expect(view.approvals.map(({ caution }) => caution)).toEqual([
      expect.stringContaining("may repeat"),
      expect.stringContaining("may repeat"),
    ]);
  });

  it("counts a crewmate's tokens against the lead's budget", async () => {
    const model = (request) =>
      isCrewmate(request) ? { calls: [call("tick")], usage: { input: 95 } } : obedient(request);
    const app = await withCrew({
      model,
      tools: { tick: plainTool(() => "tock") },
      config: { limits: { tokensPerTurn: 415 } },
    });
    const view = await app.send(calls(assign("ann", "go"), assign("bob", "go")));
    expect(app.model.requests.filter(isCrewmate)).toHaveLength(4);
    expect(view).toMatchObject({ status: "failed", error: { code: "token_budget" }, usage: { input: 30 + 4 * 95 } });
  });

  it("is reached by cancel, and can be given new work afterwards", async () => {
    const { tool, runs } = refundTool({ approval: true });
    const app = await withCrew({ tools: { refund: tool } });
    const { crew } = await app.send(calls(assign("ann", refund)));
    await app.cancel();
    const view = await app.send(calls(assign("ann", "Something else")));
    expect(view).toMatchObject({ status: "idle", text: "Heard: Something else", approvals: [{ status: "cancelled" }] });
    expect(await app.view({ conversation: crew[0].conversation })).toMatchObject({
      status: "idle",
      approvals: [{ status: "cancelled" }],
    });
    expect(runs).toEqual([]);
  });

  it("is erased with its lead", async () => {
    const app = await withCrew();
    const { crew } = await app.send(calls(assign("ann", "a secret")));
    await app.delete();
    await app.runDue();
    const key = app.keyOf({ conversation: crew[0].conversation });
    await expect(app.view({ conversation: key.id })).rejects.toMatchObject({ code: "not_found" });
    expect(JSON.stringify(await app.store.log.read(key, 0))).not.toContain("secret");
  });

  it("can be read over HTTP, but not written to or decided on behind the lead's back", async () => {
    const api = createApi({ skills, model: obedient, tools: { refund: refundTool({ approval: true }).tool } });
    await api.say("c", calls(recruit("ann")));
    const { crew, approvals } = await api.say("c", calls(assign("ann", refund)));
    const path = `/v1/conversations/${crew[0].conversation}`;
    const mate = await api.json(path);
    expect(mate.messages[0].text).toBe(refund);
    expect((await api.fetch(`${path}/messages`, { json: { text: "Hi" } })).status).toBe(400);
    expect((await api.fetch(path, { method: "DELETE" })).status).toBe(400);
    expect((await api.fetch(`/v1/approvals/${mate.approvals[0].id}`, { json: { decision: "approve" } })).status).toBe(
      404,
    );
    expect((await api.json("/v1/approvals")).items.map(({ id }) => id)).toEqual([approvals[0].id]);
    expect((await api.json("/v1/conversations")).items.map(({ id }) => id)).toEqual(["c"]);
  });
});
