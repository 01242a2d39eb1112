import { call } from "toolround/testing";
import { expect, it } from "vitest";
import { allEventsOf } from "../support/api.ts";
import { asAda, refund100 } from "./approvals-fixtures.ts";

const approve = { decision: "approve" };
const signatureOf = (link) => link.slice(-32);

export function testDelivery(start) {
  it("stays pending while a mail scanner fetches the link with GET and HEAD", async () => {
    const shop = await start();
    await shop.ask();
    for (let i = 0; i < 10; i++)
      for (const method of ["GET", "HEAD"])
        expect((await shop.visit(`${shop.link()}?decision=approve`, { method })).status).toBe(200);
    expect((await shop.view()).approvals).toMatchObject([{ status: "pending" }]);
    expect(shop.runs).toEqual([]);
  });

  it("gives each approver a link of their own, and records whose was used", async () => {
    const links = {};
    const notify = ({ approver, url }) => Object.assign(links, { [approver]: url });
    const approvers = { finance: { notify }, "légal ⚖": { notify } };
    const shop = await start({ rule: { approvers: Object.keys(approvers) }, config: { approvers } });
    await shop.ask();
    expect(new Set(Object.values(links)).size).toBe(2);
    await shop.submit(approve, links["légal ⚖"]);
    expect((await shop.submit({ decision: "deny" }, links.finance)).status).toBe(409);
    expect((await shop.view()).approvals[0].decision.by).toBe("approver:légal ⚖");
  });

  it("binds a link to one call and one approver", async () => {
    const shop = await start();
    await shop.ask([refund100, call("refund", { order: "8" })]);
    const [[first, approver, signature], [second]] = shop.notifications.map(({ url }) => url.split("~"));
    const forged = [
      [second, approver, signature],
      [first, "", signature],
      [first, approver, "0".repeat(32)],
      [first, approver, signature.slice(0, -1)],
    ];
    for (const parts of forged) expect((await shop.submit(approve, parts.join("~"))).status).toBe(404);
    expect((await shop.view()).approvals).toMatchObject([{ status: "pending" }, { status: "pending" }]);
  });

  it("keeps an approver's link out of conversations, streams, the model's context, the store and the logs", async () => {
    const links = [];
    const notify = ({ url }) => {
      const quoted = [url, new URLSearchParams({ url }), JSON.stringify(url).replaceAll("/", "\\/")].join(" ");
      if (links.push(url) < 3) throw new Error(`Could not send ${quoted}`);
    };
    const shop = await start({ config: { approvers: { finance: { notify } }, debug: true } });
    const json = { text: JSON.stringify([refund100]) };
    const stream = await shop.fetch("/v1/conversations/test/messages", {
      json,
      headers: { ...asAda, accept: "text/event-stream" },
    });
    const [events] = await Promise.all([allEventsOf(stream), shop.app.settle()]);
    const seen = [events, await shop.chat("Any news?"), await shop.json("/v1/approvals")];
    await shop.app.advance("1h");
    await shop.submit(approve, links[0]);
    seen.push(await shop.view(), shop.app.model.requests, shop.app.logs);
    seen.push(await shop.app.store.log.read(shop.app.keyOf({ user: "ada" }), 0));
    expect(shop.amounts()).toEqual([100]);
    expect(JSON.stringify(seen)).toContain("Could not send");
    expect(JSON.stringify(seen)).not.toContain(signatureOf(links[0]));
  });

  it("builds links from the public URL, whatever host a request names", async () => {
    const shop = await start({ tool: { approval: true }, config: { publicUrl: "https://shop.test/help/" } });
    await shop.ask();
    const headers = { ...asAda, host: "other.test", "x-forwarded-host": "other.test" };
    const { items } = await shop.json("http://other.test/v1/approvals", { headers });
    expect(items[0].url).toMatch(/^https:\/\/shop\.test\/help\/approve\/[^/]+$/);
  });

  it("does not serve with notifiers and no public URL", async () => {
    const shop = await start({ config: { publicUrl: undefined } });
    expect(await shop.json("/health")).toMatchObject({ status: 503, detail: expect.stringContaining("publicUrl") });
  });

  it("keeps open links alive while the old secret is kept as the previous one", async () => {
    const shop = await start();
    await shop.ask();
    shop.app.redeploy({ env: { TOOLROUND_SECRET: "new-secret" } });
    expect((await shop.visit()).status).toBe(404);
    shop.app.redeploy({ env: { TOOLROUND_SECRET: "new-secret", TOOLROUND_SECRET_PREVIOUS: "test-secret" } });
    await shop.submit(approve);
    await shop.ask([call("refund", { order: "8" })]);
    expect(shop.amounts()).toEqual([100]);
    shop.app.redeploy({ env: { TOOLROUND_SECRET: "new-secret" } });
    expect((await shop.visit()).status).toBe(200);
  });

  it("ends the links of an approver who is taken out of the config", async () => {
    const shop = await start();
    await shop.ask();
    shop.redeployConfig({ approvers: {} });
    expect((await shop.submit(approve)).status).toBe(404);
  });

  it("retries a failed notification from the log under one id, and shows the failure to the operator alone", async () => {
    const [steady, flaky] = [[], []];
    const notify = [
      ({ id }) => steady.push(id),
      ({ id }) => {
        if (flaky.push(id) < 4) throw new Error("The pager is down.");
      },
    ];
    const shop = await start({ config: { approvers: { finance: { notify } } } });
    expect((await shop.ask()).approvals[0].notifications).toEqual([
      { approver: "finance", status: "delivered" },
      { approver: "finance", status: "pending", error: "The pager is down." },
    ]);
    expect(JSON.stringify(await shop.json("/v1/approvals", { headers: asAda }))).not.toContain("pager");

    shop.app.redeploy({});
    await shop.app.advance("1h");
    expect([steady.length, flaky.length, new Set([...steady, ...flaky]).size]).toEqual([1, 4, 2]);
    expect((await shop.view()).approvals[0].notifications[1]).toEqual({ approver: "finance", status: "delivered" });
  });

  it.each([
    ["gives up on a notifier that never works, and leaves the approval to the operator", "2d"],
    ["stops notifying once it is decided, and does not call that a delivery", "1s"],
  ])("%s", async (_, wait) => {
    let attempts = 0;
    const notify = () => Promise.reject(new Error(`Attempt ${++attempts} failed.`));
    const shop = await start({ config: { approvers: { finance: { notify } } } });
    const [approval] = (await shop.ask()).approvals;
    await shop.app.advance(wait);
    const attemptsSoFar = attempts;
    await shop.app.decide(approval, "approve");
    await shop.app.advance("1d");
    expect(attempts).toBe(attemptsSoFar);
    expect((await shop.view()).approvals[0].notifications).toMatchObject([{ status: "failed" }]);
    expect(shop.amounts()).toEqual([100]);
  });

  it("waits in the operator's inbox when the approver has no notifier", async () => {
    const shop = await start({ config: { approvers: { finance: {} } } });
    await shop.ask();
    const { items } = await shop.json("/v1/approvals");
    expect(items).toMatchObject([{ tool: "refund", approvers: ["finance"], requester: "user:ada" }]);
    expect((await (await shop.decide(items[0], approve)).json()).decision).toMatchObject({
      by: "operator",
      via: "api",
    });
    await shop.app.settle();
    expect(shop.amounts()).toEqual([100]);
  });
}
