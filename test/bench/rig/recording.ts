import { start } from "./contender.ts";
import { buildToolround, toolroundClient } from "./toolround.ts";

const recordings = new Map();

/**
 * The log that so many real turns leave. It is made in a process of its own, so that the one which is measured is no
 * warmer than a peer's.
 */
export async function recordedLog(turns, options = {}) {
  const name = JSON.stringify(options);
  if (!recordings.has(name))
    recordings.set(name, { worker: await buildToolround({ tools: 50, ...options }), logs: [[]] });
  const { worker, logs } = recordings.get(name);
  if (logs[turns]) return logs[turns];

  const known = logs.findLastIndex((log, length) => log && length < turns);
  const recorder = await start({ name: "The recorder", client: toolroundClient, filters: options.filter }, worker);
  await fetch(`${recorder.url}/log/recorded`, { method: "POST", body: JSON.stringify(logs[known]) });
  for (let turn = known; turn < turns; turn++) await recorder.turn("recorded", turn);
  logs[turns] = await (await fetch(`${recorder.url}/log/recorded`)).json();
  await recorder.stop();
  return logs[turns];
}
