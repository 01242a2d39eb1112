import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { startDevServer } from "../support/dev-server.ts";
import { toolSource } from "../support/project.ts";
import { hasRecordings, needsRecordings, readRecording, replay } from "../support/replay.ts";
import { anthropic } from "../support/stand-ins/anthropic.ts";
import { readClaude } from "../support/stand-ins/claude-rules.ts";

const names = ["basic", "parallel", "multi-turn", "stream-multi-turn", "stream-no-params"];
const lastRequest = (name) => readClaude(readRecording("anthropic", name).at(-1).request.body, undefined);

/** The recorded tools, each answering what it answered then. */
function toolFiles() {
  const requests = names.map(lastRequest);
  const items = requests.flatMap((request) => request.items);
  const answers = items
    .filter(({ type }) => type === "call")
    .map((call) => [
      call.name + JSON.stringify(call.arguments),
      items.find(({ id, text }) => id === call.id && text).text,
    ]);
  const source = ({ name, description, input_schema }) =>
    toolSource(`description: ${JSON.stringify(description)}, parameters: ${JSON.stringify(input_schema)},
      execute: (args) => new Map(${JSON.stringify(answers)}).get("${name}" + JSON.stringify(args))`);
  return Object.fromEntries(
    requests.flatMap(({ tools }) => tools).map(({ name, entry }) => [`tools/${name}.ts`, source(entry)]),
  );
}

function answerIn({ response }) {
  if (!response.body.startsWith("event:")) return JSON.parse(response.body).content[0].text;
  return [...response.body.matchAll(/^data: (.*)$/gm)].map(([, data]) => JSON.parse(data).delta?.text ?? "").join("");
}

describe.skipIf(!hasRecordings)(`recorded conversations on workerd${needsRecordings}`, () => {
  let model: Awaited<ReturnType<typeof replay>>;
  let server: Awaited<ReturnType<typeof startDevServer>>;
  beforeAll(async () => {
    model = await replay();
    server = await startDevServer({ files: toolFiles(), env: anthropic.env(model.url) });
  });
  afterAll(() => Promise.all([server?.stop(), model.close()]));

  test.each(names)("%s", async (name) => {
    const exchanges = readRecording("anthropic", name);
    const { items } = lastRequest(name);
    model.queue.push(...exchanges);
    const answers = [];
    for (const { type, text } of items) if (type === "user") answers.push((await server.say(name, text)).text);

    expect(answers).toEqual(exchanges.filter(({ response }) => response.body.includes("end_turn")).map(answerIn));
    expect(readClaude(model.requests.at(-1).body, undefined).items).toEqual(items);
  });
});
