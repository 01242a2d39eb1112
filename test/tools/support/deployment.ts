import { randomUUID } from "node:crypto";
import { startDevServer } from "../../support/dev-server.ts";
import { anthropic } from "../../support/stand-ins/anthropic.ts";
import { startStandIn } from "../../support/stand-ins/stand-in.ts";

export const platforms = ["cloudflare", "aws"];

/** The real bundle on workerd or the Lambda runner, with a model that makes whatever calls the test asks for. */
export async function deploy(platform, { files = {}, env = {}, require = [] }) {
  const model = await startStandIn(anthropic);
  model.always({ text: "Done." });
  const server = await startDevServer({
    files,
    env: { ...model.env, TOOLROUND_MODEL: anthropic.model, ...env },
    args: ["--platform", platform, "--no-auto-tool-filter", ...require.flatMap((name) => ["--require", name])],
  });

  /** Runs one turn. `asked` says whether it waited for an approval, which gets `decision`. */
  async function turn(
    calls,
    { user = undefined, id = randomUUID(), decision = "approve", attachments = undefined } = {},
  ) {
    const headers = user ? { "toolround-user": user } : {};
    model.script({ calls });
    let conversation = await server.say(id, { text: "Go on.", attachments }, headers);
    const pending = conversation.approvals.filter(({ status }) => status === "pending");
    for (const approval of pending) await server.fetch(`/v1/approvals/${approval.id}`, { json: { decision }, headers });
    if (pending.length > 0)
      conversation = await (await server.fetch(`/v1/conversations/${id}?wait=60`, { headers })).json();
    if (conversation.status !== "idle") throw new Error(`${JSON.stringify(conversation)}\n${server.output()}`);

    const { items, tools } = model.requests.at(-1);
    const sent = items.slice(items.findLastIndex(({ type }) => type === "call"));
    return {
      asked: pending.length > 0,
      offered: tools.map(({ name }) => name),
      texts: sent.filter(({ type }) => type === "result").map(({ text }) => text),
      files: sent.filter(({ type }) => type === "file"),
    };
  }

  /** `result` is what the model was told: data, or the text of an error. */
  async function call(name, args = {}, options = {}) {
    const { texts, ...rest } = await turn([{ name, arguments: args }], options);
    return { ...rest, result: /^\{.*\}/.test(texts[0]) ? JSON.parse(texts[0].match(/^\{.*\}/)[0]) : texts[0] };
  }

  return { turn, call, stop: () => Promise.all([server.stop(), model.close()]) };
}
