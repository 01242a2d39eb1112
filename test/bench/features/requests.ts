import assert from "node:assert/strict";
import { createHmac } from "node:crypto";
import { cpuOf, median, start } from "../rig/contender.ts";
import { post } from "../rig/http.ts";
import { toolround } from "../rig/ours.ts";
import { scriptOf } from "../rig/script.ts";
import { authorization } from "../rig/toolround.ts";

const app = toolround("toolround", {
  durable: true,
  filter: true,
  config: { publicUrl: "https://shop.example" },
  variables: { HOOK_SECRET: "secret" },
  code: 'webhooks: { github: toolround.webhooks.github({ secretEnv: "HOOK_SECRET", toMessage: () => null }) }',
});

/** The approval page and a webhook's intake, on Durable Objects. */
export async function requests({ passes }) {
  const worker = await app.build({ tools: 50 });
  const running = await start(app, worker, { probed: true });
  const requestMs = {};
  async function measure(name, request) {
    const samples = [];
    for (let pass = 0; pass < passes * 2; pass++) samples.push(await cpuOf(running, request));
    requestMs[name] = median(samples.slice(passes));
  }
  const get = async (path, expected) => {
    const text = await (await fetch(running.url + path, { headers: authorization })).text();
    assert.ok(text.includes(expected), text.slice(0, 500));
    return text;
  };

  for (const turns of [2, 500]) {
    await running.seed(`t${turns}`, turns);
    await running.pause(`t${turns}`, turns);
    const { approvals } = JSON.parse(await get(`/v1/conversations/t${turns}?last=0`, "pending"));
    const page = new URL(approvals[0].url).pathname;
    await measure(`approval page, ${turns * 4} messages`, () => get(page, `[call ${turns}]`));
    await measure(`whole conversation, ${turns * 4} messages`, () => get(`/v1/conversations/t${turns}`, "[answer 0]"));
  }
  for (const kilobytes of [10, 1000, 20_000]) {
    const payload = {
      commits: Array.from({ length: kilobytes * 2 }, (_, i) => ({ id: i, message: scriptOf(i).result })),
    };
    const signature = createHmac("sha256", "secret").update(JSON.stringify(payload)).digest("hex");
    const headers = {
      "X-GitHub-Event": "push",
      "X-GitHub-Delivery": "1",
      "X-Hub-Signature-256": `sha256=${signature}`,
    };
    await measure(`webhook checked and parsed, ${kilobytes} kB`, () =>
      post(`${running.url}/v1/webhooks/github`, payload, headers),
    );
  }
  await running.stop();
  return { requestMs };
}
