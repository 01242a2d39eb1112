import { readFileSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { apiKey, startDevServer } from "../support/dev-server.ts";
import { serveJson } from "../support/json-server.ts";
import { toolSource } from "../support/project.ts";
import { anthropic } from "../support/stand-ins/anthropic.ts";
import { startStandIn } from "../support/stand-ins/stand-in.ts";

const refundSource = (build) =>
  toolSource(`description: "Refund an order.",
    parameters: z.object({ order: z.string(), amount: z.number().positive() }),
    approval: { approvers: ["finance"], editable: ["amount"] },
    async execute(args, { env }) {
      await fetch(env.SHOP_URL + "/refunds", { method: "POST", body: JSON.stringify({ ...args, build: "${build}" }) });
      return "Refunded.";
    }`);

const config = `import { defineConfig, notifiers } from "toolround";
const notify = [
  notifiers.webhook({ urlEnv: "SHOP_URL", secretEnv: "HOOK_SECRET" }),
  notifiers.email({ from: "bot@shop.test", to: "mia@shop.test" }),
];
export default defineConfig({ approvers: { finance: { notify } } });`;

describe("approvals on workerd", () => {
  const received = [];
  let server: Awaited<ReturnType<typeof startDevServer>>;
  let model: Awaited<ReturnType<typeof startStandIn>>;
  let shop: Awaited<ReturnType<typeof serveJson>>;

  beforeAll(async () => {
    model = await startStandIn(anthropic);
    model.always({ text: "Done." });
    shop = await serveJson(({ body }, response) => response.end(String(received.push(body))));
    const files = {
      "toolround.config.ts": config,
      "tools/refund.ts": refundSource("first"),
      "wrangler.toml": 'name = "shop"\ncompatibility_date = "2026-12-08"\n[[send_email]]\nname = "EMAIL"\n',
    };
    server = await startDevServer({
      files,
      state: ".toolround/state",
      env: { ...model.env, SHOP_URL: shop.url, HOOK_SECRET: "whsec_c2VjcmV0" },
    });
  });
  afterAll(() => Promise.all([server?.stop(), model.close(), shop.close()]));

  const patiently = { timeout: 60_000 };
  const refundsOf = (order) => received.filter((body) => body.order === order);
  const ending = (id) => server.fetch(`/v1/conversations/${id}?wait=60`).then((response) => response.json());
  const approve = (link, fields = {}) =>
    fetch(link, { method: "POST", body: new URLSearchParams({ decision: "approve", ...fields }) });

  /** Gives the link that `finance` is sent. */
  async function request(order) {
    model.script({ calls: [{ name: "refund", arguments: { order, amount: 100 } }] });
    const [{ id }] = (await server.say(order, "Refund it.")).approvals;
    const statuses = async () =>
      (await ending(order)).approvals[0].notifications.map(({ status, error }) => error ?? status);
    await expect.poll(statuses, patiently).toEqual(["delivered", "delivered"]);
    return received.find(({ data }) => data?.approval.id === id).data.url;
  }

  test("sends the link through the e-mail binding, and a scanner's visits decide nothing", async () => {
    const link = await request("scanned");
    const mail = /Subject: Approval needed: refund\s+Text: (\S+)/;
    await expect.poll(server.output, { timeout: 20_000 }).toMatch(mail);
    const [, file] = mail.exec(server.output());
    expect(readFileSync(file, "utf8")).toContain(link);
    for (let i = 0; i < 10; i++)
      for (const method of ["GET", "HEAD"]) expect((await fetch(link, { method })).status).toBe(200);
    expect(await ending("scanned")).toMatchObject({ status: "waiting", approvals: [{ status: "pending" }] });
    expect(server.output()).not.toContain(link.slice(-32));
  });

  test("takes one of twenty simultaneous decisions, and runs the tool once", async () => {
    const link = await request("raced");
    const responses = await Promise.all(
      Array.from({ length: 20 }, (_, i) => approve(link, { "field.amount": 11 + i })),
    );
    expect(responses.map(({ status }) => status).sort()).toEqual([200, ...Array(19).fill(409)]);
    const { amount } = (await ending("raced")).approvals[0].decision.arguments;
    for (const response of responses) expect(await response.text()).toContain(`<code>${amount}</code>`);
    expect(refundsOf("raced")).toMatchObject([{ amount }]);
  });

  test("is decided from the command line, which finds the dev server", async () => {
    await request("typed");
    const run = (...args) => server.project.run(["approvals", ...args], { env: { TOOLROUND_API_KEY: apiKey } });
    const { id } = JSON.parse((await run("--json")).stdout).items.find(
      ({ conversation }) => conversation.id === "typed",
    );
    expect((await run("approve", id)).code).toBe(0);
    expect((await ending("typed")).text).toBe("Done.");
    expect(refundsOf("typed")).toHaveLength(1);
  });

  test("runs once when it is approved after a kill and a restart on a changed build", async () => {
    const link = await request("restarted");
    await server.kill();
    server.project.write({ "tools/refund.ts": refundSource("second") });
    await server.restart();
    expect((await approve(link)).status).toBe(200);
    expect(await ending("restarted")).toMatchObject({ status: "idle", text: "Done." });
    expect((await approve(link)).status).toBe(409);
    expect(refundsOf("restarted")).toEqual([{ order: "restarted", amount: 100, build: "second" }]);
    expect(model.refusals).toEqual([]);
  });
});
