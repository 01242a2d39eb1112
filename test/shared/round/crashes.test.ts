import { setImmediate as nextTick } from "node:timers/promises";
import * as fc from "fast-check";
import { defineTool, operator, question } from "toolround";
import { call, ModelError } from "toolround/testing";
import { expect, it } from "vitest";
import { decide } from "../../../shared/approval/decide.ts";
import { cancel, openExisting, remove, retry } from "../../../shared/conversation/commands.ts";
import { statusOf } from "../../../shared/conversation/due.ts";
import { sendMessage } from "../../../shared/conversation/send.ts";
import { appInMemory } from "../../../shared/testing/app-in-memory.ts";
import { ScriptedModel } from "../../../shared/testing/scripted-model.ts";
import { expectWellFormed } from "../../support/transcript.ts";
import { simulate } from "./simulation.ts";

const key = { owner: "operator", id: "c" };

/** What the model calls in answer to a message that starts with each word. */
const plans = {
  chat: [],
  work: [call("write"), call("read")],
  pay: [call("pay"), call("write")],
  ask: [call("ask")],
  flaky: [call("read")],
  recruit: [call("recruit_robot", { name: "ann" }), call("recruit_robot", { name: "bob" })],
  delegate: [
    call("assign_robot", { name: "ann", task: "pay 1" }),
    call("assign_robot", { name: "bob", task: "work 2" }),
  ],
};

const anything = {
  "~standard": {
    version: 1,
    vendor: "test",
    validate: (value) => ({ value }),
    jsonSchema: { input: () => ({ type: "object" }) },
  },
};
const names = { write: {}, read: { idempotent: true }, pay: { approval: true }, ask: {} };
const tools = Object.fromEntries(
  Object.entries(names).map(([name, fields]) => [
    name,
    defineTool({ description: name, parameters: anything, execute() {}, ...fields }),
  ]),
);
const base = appInMemory({ tools, skills: {}, config: { model: "scripted/model", tools: { autoFilter: false } } });

/** One run's app, which records what its tools and its model saw. */
function observedApp(seen) {
  return (stop) => {
    const model = new ScriptedModel((request) => {
      seen.requests.push(request);
      return stop(() => {
        const last = request.entries.findLast(({ role }) => role !== "tools");
        const word = last.role === "user" ? last.parts[0].text.split(" ")[0] : "";
        if (word === "flaky" && seen.requests.length % 2) return new ModelError("overloaded", "Busy.");
        return { text: "Fine.", calls: plans[word] ?? [] };
      });
    });
    const observed = (name) => async () => ({
      ...tools[name],
      execute(_, { idempotencyKey, answer }) {
        seen.starts.push({ name, idempotencyKey });
        return stop(() => (name === "ask" && !answer ? question({ message: "Sure?" }) : "done"));
      },
    });
    const catalog = base.tools.map((tool) => (tool.crew ? tool : { ...tool, load: observed(tool.name) }));
    return { ...base, tools: catalog, providers: { scripted: async () => model } };
  };
}

const index = fc.nat(7);
const step = (weight, type, fields = {}) => ({
  weight,
  arbitrary: fc.record({ type: fc.constant(type), index, ...fields }),
});

const schedules = (words) =>
  fc.array(
    fc.oneof(
      step(40, "release", { times: fc.integer({ min: 1, max: 4 }) }),
      step(3, "kill", { when: fc.constantFrom("before", "after") }),
      step(8, "wake"),
      step(4, "send", { word: fc.constantFrom(...words) }),
      step(5, "decide", { decision: fc.constantFrom("approve", "approve", "deny") }),
      step(3, "advance", { milliseconds: fc.constantFrom(1000, 16_000, 16_000, 70_000) }),
      step(1, "command", { name: fc.constantFrom("cancel", "cancel", "retry", "delete") }),
    ),
    { minLength: 30, maxLength: 120, size: "max" },
  );

async function play(opening, schedule, reached) {
  const seen = { requests: [], starts: [], acknowledged: [], approved: new Set(), denied: new Set() };
  const world = simulate(observedApp(seen));
  let sent = 0;
  let kills = 0;

  const send = (word) =>
    world.spawn(async (runtime) => {
      const text = `${word} secret-${sent++}`;
      const { message } = await sendMessage(runtime, key, { text, caller: operator });
      seen.acknowledged.push({ text, id: message.id });
    });
  const commands = {
    cancel: (runtime, log) => cancel(runtime, log, operator),
    retry: (runtime, log) => retry(runtime, log, operator),
    delete: remove,
  };
  const actions = {
    async release({ index, times }) {
      for (let i = 0; i < times; i++) {
        if (!world.isRunning()) world.wake(index + i);
        await world.release(index);
        await nextTick();
      }
    },
    kill: ({ index, when }) => ++kills && world.release(index, when),
    wake: ({ index }) => world.wake(index),
    send: ({ word }) => send(word),
    advance: ({ milliseconds }) => world.advance(milliseconds),
    command: ({ name }) => world.spawn(async (runtime) => commands[name](runtime, await openExisting(runtime, key))),
    decide: ({ index, decision }) =>
      world.spawn(async (runtime) => {
        const log = await openExisting(runtime, key);
        const open = [...log.conversation.history.approvals.values()].filter((approval) => !approval.decision);
        const approval = open[index % open.length];
        if (!approval) return;
        if (decision === "approve") seen.approved.add(approval.call.part.id);
        await decide(runtime, log, approval, { via: "api", caller: operator }, { decision });
        if (decision === "deny" && !approval.question) seen.denied.add(approval.call.part.id);
      }),
  };

  for (const word of opening.slice(0, -1)) {
    send(word);
    await world.drain();
  }
  send(opening.at(-1));
  for (const action of schedule) {
    await actions[action.type](action);
    await nextTick();
  }
  expect(await world.drain(), "the run comes to rest").toBe(true);
  expect(world.errors).toEqual([]);
  await check(world, seen, { kills, reached });
}

async function check(world, seen, { kills, reached }) {
  for (const request of seen.requests) expectWellFormed(request);

  const once = seen.starts.filter(({ name }) => name !== "read").map(({ idempotencyKey }) => idempotencyKey);
  expect(once, "no second start").toEqual([...new Set(once)]);
  for (const { idempotencyKey } of seen.starts.filter(({ name }) => name === "pay")) {
    expect(seen.approved.has(idempotencyKey) && !seen.denied.has(idempotencyKey), "only what was approved runs").toBe(
      true,
    );
    reached.add("an approved call");
  }

  const {
    history: lead,
    commits: [first],
  } = (await world.observer.open(key)).conversation;
  const since = first?.position ?? 0;
  const stored = [];
  for (const wake of world.wakes.values()) {
    const { agenda, history, commits } = (await world.observer.open(wake.key)).conversation;
    expect({ calls: agenda.calls, queue: agenda.queue, turn: agenda.turn }, "nothing is stuck").toEqual({
      calls: [],
      queue: [],
      turn: undefined,
    });
    expect(statusOf(agenda)).not.toBe("running");
    expect(
      Boolean(agenda.incarnation) && wake.key.id !== key.id && !lead.crewmates.has(wake.key.id),
      "no crewmate outlives its lead",
    ).toBe(false);
    for (const message of history.messages.values())
      expect(message.answer ?? message.ending, "each message had its turn").toBeDefined();
    const events = commits.flatMap((commit) => commit.events);
    expect(
      events.filter((event) => event.call && event.type !== "message" && !history.calls.has(event.call)),
      "nothing comes back after a delete",
    ).toEqual([]);
    stored.push(...(await world.store.log.read(wake.key, 0)).map(({ data }) => data));
    if (agenda.unknown.length === 0) continue;
    reached.add("an unknown outcome");
    const inbox = await world.store.listings.list("inbox", { prefix: "", limit: 100 });
    if (kills === 0)
      expect(
        inbox.items.some((entry) => entry.endsWith(`\n${wake.key.id}`)),
        "the operator is told",
      ).toBe(true);
  }

  const prompt = JSON.stringify(lead.prompt.entries);
  for (const { text, id } of seen.acknowledged) {
    if (id > since || since === 0) expect(prompt.split(`"${text}"`), "no message is lost or doubled").toHaveLength(2);
    else expect(stored.join(), "what was deleted is gone").not.toContain(`"${text}"`);
  }
  if (since > 0) reached.add("a delete");
  if (lead.prompt.entries.some(({ parts }) => parts?.[0]?.text?.includes("has now ended")))
    reached.add("a late outcome");
}

it.each([
  { who: "one conversation", numRuns: 1700, opening: [], words: ["chat", "work", "pay", "pay", "ask", "flaky"] },
  { who: "a lead with two crewmates", numRuns: 300, opening: ["recruit"], words: ["delegate", "delegate", "chat"] },
])(
  "loses nothing, sticks nowhere and starts nothing twice in $who, whatever dies or races",
  { timeout: 600_000 },
  async ({ numRuns, opening, words }) => {
    const reached = new Set();
    const property = fc.asyncProperty(fc.constantFrom(...words), schedules(words), (first, schedule) =>
      play([...opening, first], schedule, reached),
    );
    await fc.assert(property, { seed: Number(process.env.SEED ?? 2027), numRuns, endOnFailure: true });
    // Schedules that never got this far would prove little.
    expect([...reached].sort()).toEqual(["a delete", "a late outcome", "an approved call", "an unknown outcome"]);
  },
);
