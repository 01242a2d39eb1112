import { call } from "toolround/testing";
import { describe, expect, it, onTestFinished } from "vitest";
import { asked, bookingForm, pendingRefund } from "../../functions/pages/approval/examples.ts";
import { openShop } from "../../scenarios/approvals-fixtures.ts";
import { checkpoint } from "../../scenarios/fixtures.ts";
import { serveFetch } from "../../support/browser.ts";
import { createProject } from "../../support/project.ts";

/** Runs `toolround approvals` against the shop, in a project whose `.dev.vars` holds the key. */
async function terminalFor(shop) {
  const [server, project] = [
    await serveFetch(shop.http.fetch),
    createProject({ ".dev.vars": "TOOLROUND_API_KEY=test-key" }),
  ];
  onTestFinished(() => [server.close(), project.remove()]);
  const run = (...args) => project.run(["approvals", ...args, "--url", server.url]);
  return { run, project, server, id: (await shop.view()).approvals[0]?.id };
}

describe("toolround approvals", () => {
  it("lists every page, and spells out what a terminal would obey or hide", async () => {
    const shop = openShop({ tool: { description: "Refund.\x1b[2J\rSafe" } });
    const order = "\x1b]0;x\x07\x9b31m\u202E";
    await shop.ask([call("refund", { order })]);
    for (let i = 0; i < 100; i++) await shop.ask(undefined, { user: `u${i}` });
    const { run } = await terminalFor(shop);
    const [text, json] = await Promise.all([run(), run("list", "--json")]);
    expect(text.stdout.match(/^refund: pending$/gm)).toHaveLength(101);
    expect(text.stdout).toContain(String.raw`order: "\u001b]0;x\u0007[U+009B]31m[U+202E]"`);
    expect(JSON.parse(json.stdout).items.map((item) => item.arguments.order)).toContain(order);
    expect(text.stdout + json.stdout).not.toMatch(/(?!\n)[\p{Cc}\p{Cf}]/u);
  });

  it("approves with edits, and shows the record", async () => {
    const shop = await pendingRefund({ rule: { editable: ["order", "amount"] } });
    const { run, id } = await terminalFor(shop);
    expect(await run("approve", id, "--set", "amount=lots")).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/^error: amount: .*\n$/),
    });
    expect((await run("approve", id, "--set", "amount=60", "--set", "order=8", "--reason", "Typo")).code).toBe(0);
    await shop.app.settle();
    expect(shop.runs).toMatchObject([{ order: "8", amount: 60 }]);
    expect((await run("show", id)).stdout).toMatch(/amount: 100.*by operator via api.*amount: 60.*Typo/s);
    expect(await run("deny", id)).toMatchObject({ code: 1, stderr: "error: This approval is already approved.\n" });
  });

  it("denies with a reason", async () => {
    const shop = await pendingRefund();
    const { run, id } = await terminalFor(shop);
    await run("deny", id, "--reason", "Too old.");
    expect((await shop.view()).text).toContain("Too old.");
    expect((await run()).stdout).toBe("Nothing is waiting.\n");
  });

  it("answers a question", async () => {
    const shop = await asked({ message: "How many?", schema: bookingForm });
    const { run, id } = await terminalFor(shop);
    await run("answer", id, "--set", "seats=4", "--set", "room=t", "--set", "wishes=42");
    expect(JSON.parse((await shop.view()).text).content).toEqual({ seats: 4, room: "t", wishes: "42" });
  });

  it("lists and settles an unknown outcome", async () => {
    const hang = checkpoint();
    const shop = openShop({ tool: { approval: false, execute: hang.pass, timeout: "1s" } });
    const turn = shop.ask();
    await hang.reached;
    shop.app.clock.set(shop.app.clock.now() + 1000);
    await turn;
    const { run } = await terminalFor(shop);
    const [, id] = /outcome unknown\n +Id +(\S+)/.exec((await run()).stdout);
    expect((await run("settle", id, "not-happened", "--note", "Not in the ledger.")).code).toBe(0);
    await shop.chat("Well?");
    expect(shop.heard()).toContain("it did not take effect. Not in the ledger.");
  });

  it("explains mistakes, and decides nothing on them", async () => {
    const shop = await pendingRefund();
    const { run, id, project, server } = await terminalFor(shop);
    const mistakes = [
      [run("aprove", id), 2, "approve"],
      [run("approve", id, "amount=60"), 2, "Usage: toolround approvals approve ID"],
      [run("approve", id, "--note", "x"), 2, "does not take --note"],
      [run("settle", id, "maybe"), 2, "not-happened"],
      [project.run(["approvals"]), 1, "No dev server"],
      [project.run(["approvals", "--url", server.url], { env: { TOOLROUND_API_KEY: "wrong" } }), 1, "refused the key"],
    ];
    for (const [result, code, words] of mistakes)
      expect(await result).toMatchObject({ code, stderr: expect.stringContaining(words) });
    expect((await shop.view()).approvals).toMatchObject([{ status: "pending" }]);
  });
});
