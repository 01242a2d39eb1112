import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { choosePort } from "../../../infra/cli/port.ts";
import { defaultLimits } from "../../../shared/config/limits.ts";
import { cpuOf, start } from "../rig/contender.ts";
import { liveMegabytes, peakHeapMegabytes } from "../rig/heap.ts";
import { post } from "../rig/http.ts";
import { toolround } from "../rig/ours.ts";
import { recordedLog } from "../rig/recording.ts";
import { scriptOf } from "../rig/script.ts";
import { authorization } from "../rig/toolround.ts";

// What the largest inputs take of a Worker's 128 MB, on Durable Objects.

const model = "anthropic/claude-sonnet-5-6";
const project = { filter: true, config: { models: { [model]: { contextWindow: 100_000_000 } } } };
const app = toolround("toolround", { durable: true, ...project });

/** Runs the work that `prepare` gives in a new process: once to time it, once held, and `repeats` times for the peak. */
async function measure(worker, figures, row, prepare, repeats = 5) {
  const port = await choosePort("0");
  const running = await start(app, worker, { probed: true, flags: [`--inspector-addr=127.0.0.1:${port}`] });
  await running.turn("first", 0);
  const work = await prepare(running);
  const note = (column, figure) => (figures[column] = { ...figures[column], [row]: figure });

  const before = running.peakMegabytes();
  note("cpuMs", await cpuOf(running, work));
  note("processGrowthMegabytes", running.peakMegabytes() - before);

  // The Worker is kept waiting on each request to the model or to KV while its garbage is collected.
  let live = Promise.resolve(0);
  const hold = () => (live = live.then(async (most) => Math.max(most, await liveMegabytes(port))));
  running.outside.hold = ({ url }) => (/conversations/.test(url) ? undefined : hold());
  await work(hold);
  running.outside.hold = undefined;
  note("isolateLiveMegabytes", await live);

  const repeated = async () => {
    for (let i = 0; i < repeats; i++) await work();
  };
  note("isolatePeakMegabytes", await peakHeapMegabytes(port, repeated));
  await running.stop();
}

/** A turn whose message holds a PDF, which both of its model calls send, and that file's download. */
export async function attachment() {
  const worker = await app.build({ tools: 50 });
  const figures = {};
  // One such character makes V8 hold all of a text in two bytes each.
  const text = `${scriptOf(0).question} ✓`;
  const pdfOf = (megabytes) => Buffer.concat([Buffer.from("%PDF-1.7\n"), randomBytes(megabytes * 2 ** 20 - 9)]);
  const assertSent = ({ outside }, answer, pdf) =>
    assert.ok(answer.includes("[answer 0]") && outside.lastRequestBytes > pdf.length, answer.slice(0, 500));

  async function inForm(running, pdf) {
    const body = new FormData();
    body.set("text", text);
    body.set("file", new File([pdf], "a.pdf", { type: "application/pdf" }));
    const url = `${running.url}/v1/conversations/${crypto.randomUUID()}`;
    const view = await (
      await fetch(`${url}/messages?wait=60`, { method: "POST", body, headers: authorization })
    ).json();
    assertSent(running, view.text, pdf);
    return `${url}/attachments/${view.messages[0].attachments[0].id}`;
  }
  async function inChat(running, pdf) {
    const file = { type: "file", mediaType: "application/pdf", url: `data:;base64,${pdf.toString("base64")}` };
    const messages = [{ id: "m", role: "user", parts: [file, { type: "text", text }] }];
    assertSent(
      running,
      await post(`${running.url}/v1/chat`, { id: crypto.randomUUID(), messages }, authorization),
      pdf,
    );
  }

  const [small, large] = [pdfOf(2), pdfOf(20)];
  await measure(worker, figures, "form, 2 MB", (running) => () => inForm(running, small));
  await measure(worker, figures, "form, 20 MB", (running) => () => inForm(running, large));
  await measure(worker, figures, "useChat, 20 MB", (running) => () => inChat(running, large));
  await measure(worker, figures, "download, 20 MB", async (running) => {
    const url = await inForm(running, large);
    return async (hold) => {
      const response = await fetch(url, { headers: authorization });
      await hold?.();
      assert.ok(large.equals(await response.bytes()));
    };
  });
  return figures;
}

/** Turns of a conversation that is nearly full and never compacted, the first of which reads its log. */
export async function conversation() {
  const worker = await app.build({ tools: 50 });
  const figures = {};
  const turns = 500;
  const log = await recordedLog(turns, project);
  const phrase = "The parcel left the depot on Monday";
  const places = JSON.stringify(log).split(phrase).length - 1;
  const room = defaultLimits.conversationCharacters * 0.95 - log.reduce((sum, { data }) => sum + data.length, 0);
  for (const [script, word] of Object.entries({
    Latin: "parcel ",
    "Latin with a sign": "✓".padEnd(500, " parcel"),
    Japanese: "荷物は月曜日に",
  })) {
    const longer = phrase.padEnd(phrase.length + room / places, word);
    const full = log.map((commit) => ({ ...commit, data: commit.data.replaceAll(phrase, longer) }));
    const prepare = async (running) => {
      for (let at = 0; at < full.length; at += 100) await post(`${running.url}/log/full`, full.slice(at, at + 100));
      let turn = turns;
      return () => running.turn("full", turn++);
    };
    await measure(worker, figures, `full conversation, ${script}`, prepare, 2);
  }
  return figures;
}
