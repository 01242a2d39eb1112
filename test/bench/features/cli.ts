import assert from "node:assert/strict";
import { runCli } from "../../support/project.ts";
import { median } from "../rig/contender.ts";
import { writeProject } from "../rig/toolround.ts";

/** Elapsed time, so it depends on what else the machine does. */
export async function cli({ passes }) {
  const elapsedMs = {};
  async function measure(name, args, cwd, times) {
    const samples = [];
    for (let pass = 0; pass < times; pass++) {
      const started = performance.now();
      const { code, stderr } = await runCli(args, { cwd });
      assert.equal(code, 0, stderr);
      samples.push(performance.now() - started);
    }
    elapsedMs[name] = median(samples);
  }
  await measure("--help", ["--help"], undefined, passes);
  for (const tools of [50, 500, 5000]) {
    const [root, times] = [writeProject({ tools, filter: true }), tools > 500 ? 1 : 3];
    await measure(`--list-tools, ${tools} tools`, ["--list-tools"], root, times);
    await measure(`build, ${tools} tools`, ["build"], root, times);
  }
  return { elapsedMs };
}
