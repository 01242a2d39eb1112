import { Webhook } from "standardwebhooks";
import { notifiers } from "toolround";
import { call } from "toolround/testing";
import { describe, expect, it, onTestFinished } from "vitest";
import * as z from "zod";
import { openShop } from "../../scenarios/approvals-fixtures.ts";
import { serveJson } from "../../support/json-server.ts";

const secret = `whsec_${Buffer.from("thirty-two bytes of a secret key").toString("base64")}`;
const markup = '<!channel> @here *now* <https://other.test|Review> <img src="x">\r\nBcc: eve@other.test \u202E';

async function receiver(statuses = []) {
  const requests = [];
  const server = await serveJson((request, response) => {
    requests.push(request);
    response.writeHead(statuses.shift() ?? 200).end("channel_is_archived");
  });
  onTestFinished(server.close);
  return { requests, url: `${server.url}/secret-path` };
}

async function notifyOf(input, notify, options = {}) {
  const tool = { parameters: z.looseObject({}) };
  const shop = openShop({ tool, config: { approvers: { finance: { notify } } }, ...options });
  const [approval] = (await shop.ask([call("refund", input)], { user: "<@U1>" })).approvals;
  return { shop, approval };
}

describe("notifiers.webhook", () => {
  it("posts a Standard Webhook with a working link, again under the same id after a failure", async () => {
    const { url, requests } = await receiver([503]);
    const notify = notifiers.webhook({ url, secretEnv: "HOOK_SECRET" });
    const { shop, approval } = await notifyOf({ markup }, notify, { env: { HOOK_SECRET: secret } });
    await shop.app.advance("1m");
    const [first, second] = requests;
    expect(new Webhook(secret).verify(JSON.stringify(second.body), second.headers)).toMatchObject({
      type: "approval.requested",
      data: { approver: "finance", approval: { id: approval.id, tool: "refund", arguments: { markup } } },
    });
    expect(second.headers["webhook-id"]).toBe(first.headers["webhook-id"]);
    expect((await shop.visit(second.body.data.url)).status).toBe(200);
    expect(notify.variables).toEqual(["HOOK_SECRET"]);
  });
});

describe("notifiers.slack", () => {
  const notify = notifiers.slack({ urlEnv: "SLACK_URL" });

  it("puts only its own link in markup, and asks for no preview of it", async () => {
    const { url, requests } = await receiver();
    const { shop } = await notifyOf({ markup }, notify, { env: { SLACK_URL: url } });
    const [{ body }] = requests;
    expect(body).toMatchObject({ text: "Approval needed: refund", unfurl_links: false, unfurl_media: false });
    const { mrkdwn, plain_text } = Object.groupBy(body.blocks, ({ text }) => text.type);
    const plain = plain_text.map(({ text }) => text.text).join("\n");
    expect(plain).toMatch(/&lt;!channel&gt;.*\\r\\nBcc.*\[U\+202E\]/);
    expect(plain).not.toMatch(/[<>]/);
    expect(mrkdwn).toHaveLength(1);
    const [, link] = /^\*<(\S+)\|Review and decide>\*$/.exec(mrkdwn[0].text.text);
    expect((await shop.visit(link)).status).toBe(200);
  });

  it.each([
    ["none", {}],
    ["many long ones", Object.fromEntries(Array.from({ length: 99 }, (_, i) => [i, "&😀".repeat(5000)]))],
  ])("stays within Slack's limits with %s for arguments", async (_, input) => {
    const { url, requests } = await receiver();
    await notifyOf(input, notify, { env: { SLACK_URL: url } });
    for (const { text } of requests[0].body.blocks) expect(text.text).toMatch(/^.{1,3000}$/s);
  });

  it("tells the operator why it failed, without the secret address", async () => {
    const { url } = await receiver([410]);
    const errorWith = async (SLACK_URL) =>
      (await notifyOf({}, notify, { env: { SLACK_URL } })).approval.notifications[0].error;
    expect(await errorWith(url)).toBe("Slack answered 410: channel_is_archived");
    expect(await errorWith("hooks/secret-path")).toBe("SLACK_URL is not a URL.");
    expect(await errorWith(undefined)).toContain("lacks SLACK_URL");
  });
});

describe("notifiers.email", () => {
  const notify = notifiers.email({ from: "bot@shop.test", to: "mia@shop.test" });

  it("keeps arguments out of the headers and out of the markup", async () => {
    const sent = [];
    const { shop } = await notifyOf({ [markup]: 1, markup }, notify, {
      sendEmail: async (email) => void sent.push(email),
    });
    const [{ text, html, ...headers }] = sent;
    expect(headers).toEqual({ from: "bot@shop.test", to: "mia@shop.test", subject: "Approval needed: refund" });
    expect(text).not.toMatch(/^Bcc|\u202E/m);
    expect(html).toContain("&lt;img src=");
    const link = text.split("\n")[1];
    expect(html.match(/<(a|img) [^>]*?>/g)).toEqual([expect.stringContaining(`href="${link}"`)]);
    expect((await shop.visit(link)).status).toBe(200);
  });

  it("names the binding when the platform cannot send", async () => {
    expect((await notifyOf({}, notify)).approval.notifications[0].error).toContain("send_email binding");
  });
});
