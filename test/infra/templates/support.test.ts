import { copyFileSync } from "node:fs";
import { afterAll, beforeAll, expect, test } from "vitest";
import { startDevServer } from "../../support/dev-server.ts";
import { createProject } from "../../support/project.ts";
import { edit } from "./edit.ts";
import { startSlack, startStripe } from "./services.ts";

const project = createProject();
const [stripe, slack] = await Promise.all([startStripe("sk_test_1"), startSlack()]);
let server: Awaited<ReturnType<typeof startDevServer>>;

beforeAll(async () => {
  await project.run(["init", "--template", "support"]);
  copyFileSync(project.path(".dev.vars.example"), project.path(".dev.vars"));
  const standIn = `{ protocol: "http", host: "127.0.0.1", port: ${new URL(stripe.url).port} }`;
  edit(project, "tools/lib/stripe.ts", "new Stripe(key)", `new Stripe(key, ${standIn})`);
  // E-mail is switched on as the README says.
  edit(project, "toolround.config.ts", "// notifiers.email", "notifiers.email");
  edit(project, "wrangler.toml", "# [[send_email]]\n# ", "[[send_email]]\n");
  const env = { STRIPE_SECRET_KEY: "sk_test_1", MANAGER_SLACK_URL: slack.url };
  server = await startDevServer({ cwd: project.root, env: { ...env, AWS_ACCESS_KEY_ID: "" } });
});
afterAll(async () => {
  await server?.stop();
  for (const service of [stripe, slack]) service.close();
  project.remove();
});

const ada = { "Toolround-User": "cus_ada" };
const refund = (payment, cents, { id = crypto.randomUUID(), headers = ada } = {}) =>
  server.say(id, `call refund_payment ${JSON.stringify({ payment, cents, reason: "Broken" })}`, headers);
const adasPayment = (fields?) => stripe.addCharge({ customer: "cus_ada", ...fields });

test("a refund up to the limit is made at once", async () => {
  const payment = adasPayment();
  expect((await refund(payment, 50_00)).text).toContain("succeeded");
  expect(stripe.refundsOf(payment)).toEqual([50_00]);
});

test("a larger one waits for the manager, who is told by Slack and e-mail and can lower it", async () => {
  const payment = adasPayment();
  const { id, status, approvals } = await refund(payment, 120_00);
  expect(status).toBe("waiting");
  const approval = `/v1/approvals/${approvals[0].id}`;
  expect(approvals[0].url).toBeUndefined();
  expect((await server.fetch(approval, { json: { decision: "approve" }, headers: ada })).status).toBe(403);
  await expect
    .poll(async () => (await (await server.fetch(approval)).json()).notifications, { timeout: 60_000 })
    .toMatchObject([{ status: "delivered" }, { status: "delivered" }]);
  expect(stripe.refundsOf(payment)).toEqual([]);

  const [link] = slack.posts.find((post) => post.includes(payment)).match(/http[^|]+\/approve\/[^|]+/);
  const body = new URLSearchParams({ decision: "approve", "field.cents": "10000" });
  expect((await fetch(link, { method: "POST", body })).status).toBe(200);
  await server.fetch(`/v1/conversations/${id}?wait=60`, { headers: ada });
  expect(stripe.refundsOf(payment)).toEqual([100_00]);
});

test("splitting a refund over simultaneous conversations does not dodge the limit", async () => {
  const payment = adasPayment();
  const parts = await Promise.all([1, 2, 3, 4, 5].map(() => refund(payment, 20_00)));
  expect(stripe.refundsOf(payment)).toEqual([20_00, 20_00]);
  expect(parts.filter(({ status }) => status === "waiting")).toHaveLength(3);
});

test.each([
  ["refunds made elsewhere count", { amount_refunded: 45_00 }],
  ["another currency has no allowance", { currency: "kwd" }],
])("%s", async (_, fields) => {
  expect((await refund(adasPayment(fields), 10_00)).status).toBe("waiting");
});

test("a customer sees and refunds only their own payments", async () => {
  const [own, bobs, nobodys] = [
    adasPayment(),
    stripe.addCharge({ customer: "cus_bob" }),
    stripe.addCharge({ customer: null }),
  ];
  const { text } = await server.say("list", "call list_payments", ada);
  expect([own, bobs].map((id) => text.includes(`"${id}"`))).toEqual([true, false]);
  for (const payment of [bobs, nobodys, "ch_unknown"]) {
    for (const cents of [1_00, 100_00])
      expect(await refund(payment, cents)).toMatchObject({
        approvals: [],
        text: expect.stringContaining("no such payment"),
      });
    expect(stripe.refundsOf(payment)).toEqual([]);
  }
  expect((await refund(own, 1_00, { headers: {} })).text).toContain("I cannot use refund_payment");
});

test("a lost answer is asked for again under the same key", async () => {
  const payment = adasPayment();
  stripe.answersToLose = 1;
  expect((await refund(payment, 10_00)).text).toContain("succeeded");
  expect(stripe.refundsOf(payment)).toEqual([10_00]);
});

test("when no answer comes at all, another try goes to the manager", async () => {
  const payment = adasPayment();
  stripe.answersToLose = 100;
  expect((await refund(payment, 10_00, { id: "lost" })).text).toContain("Outcome unknown");
  stripe.answersToLose = 0;
  expect((await refund(payment, 10_00, { id: "lost" })).approvals).toMatchObject([{ approvers: ["manager"] }]);
  expect(stripe.refundsOf(payment)).toEqual([10_00]);
});
