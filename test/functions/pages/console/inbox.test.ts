import { createClient } from "toolround/client";
import { describe, expect, it } from "vitest";
import { lacksChromium } from "../../../support/browser.ts";
import { apiKey } from "../../../support/dev-server.ts";
import { useShop } from "./shop.ts";
import { button, expectSound, field, shown, useBrowser } from "./visit.ts";

describe.skipIf(lacksChromium("The console's inbox"))("the console's inbox", () => {
  const [visit, shop] = [useBrowser(), useShop()];
  const clientOf = (options = {}) => createClient({ url: `${shop.server.url}/assistant`, token: apiKey, ...options });

  /** Has a customer's turn make the call, and opens the inbox. */
  async function inboxAfter(name, input = {}) {
    shop.model.script({ calls: [{ name, arguments: input }] });
    shop.model.always({ text: "Noted." });
    const conversation = clientOf({ user: "ada" }).conversation(crypto.randomUUID());
    const { approvals } = await conversation.ask("Please");
    const page = await visit(shop.link);
    await page.getByRole("link", { name: "Inbox 1" }).click();
    const result = async () => (await conversation.wait()).messages.findLast(({ role }) => role === "tool").text;
    return { page, conversation, approval: approvals[0], result };
  }

  it("shows hidden characters and a failed notification, and approves an edit once it is valid", async () => {
    const { page, result } = await inboxAfter("refund", { order: "A-\u202E17<b>", amount: 80 });
    await shown(page, ".notice", "Notifying finance failed");
    await shown(page, ".row", "A-U+202E17<b>");
    expect(await page.title()).toBe("(1) Toolround");
    await field(page, "amount").fill("-1");
    await button(page, "Approve").click();
    await shown(page, "[role=alert]", "amount");
    await expectSound(page);
    await field(page, "amount").fill("60");
    // An edit must outlast the inbox's next reading.
    await page.waitForResponse(/\/v1\/approvals$/);
    await button(page, "Approve").click();
    await shown(page, ".notice", "Approved with changes");
    expect(await result()).toBe("Refunded 60");
  });

  it("names the conversation, which may be all that says what a call acts on", async () => {
    const { page, conversation } = await inboxAfter("refund", { order: "A-19", amount: 80 });
    await page.getByRole("article").getByRole("link", { name: conversation.id }).click();
    await shown(page, ".chat-header", conversation.id);
    await conversation.cancel();
  });

  it("denies with a reason", async () => {
    const { page, result } = await inboxAfter("refund", { order: "A-18", amount: 80 });
    await field(page, "Reason").fill("Too late");
    await button(page, "Deny").click();
    await shown(page, ".notice", "Denied");
    expect(await result()).toContain("Too late");
  });

  it("says so when someone else has decided first", async () => {
    const { page, approval } = await inboxAfter("refund", { order: "A-19", amount: 80 });
    await page.route(/\/v1\/approvals\/./, async (route) => {
      await clientOf().decide(approval.id, "deny");
      await route.continue();
    });
    await button(page, "Approve").click();
    await shown(page, ".approval", /This changed nothing.*Denied/);
    await clientOf().conversation(approval.conversation.id, approval.conversation).wait();
  });

  it("moves no button when a request is decided elsewhere", async () => {
    const { page, approval, conversation } = await inboxAfter("refund", { order: "A-20", amount: 80 });
    shop.model.script({ calls: [{ name: "refund", arguments: { order: "A-21", amount: 90 } }] });
    const other = clientOf({ user: "bob" }).conversation("later");
    await other.ask("Mine too");
    const second = button(page.locator(".card", { hasText: "A-21" }), "Approve");
    const place = await second.boundingBox();
    await clientOf().decide(approval.id, "deny");
    await shown(page, ".card", /Closed.*A-20/);
    expect(await second.boundingBox()).toEqual(place);
    expect(await button(page, "Approve").count()).toBe(1);
    await expectSound(page);
    await Promise.all([conversation.wait(), other.cancel()]);
  });

  it("answers a question", async () => {
    const { page, result } = await inboxAfter("book");
    await field(page, "Guests").fill("4");
    await field(page, "seat").selectOption("outside");
    await field(page, "cake").check();
    await page.waitForResponse(/\/v1\/approvals$/);
    await expectSound(page);
    await button(page, "Answer").click();
    await shown(page, ".notice", "Answered");
    expect(JSON.parse(await result())).toEqual({ guests: 4, seat: "outside", extras: ["cake"] });
  });

  it("settles an unknown outcome", async () => {
    const { page, conversation } = await inboxAfter("ship");
    await field(page, "Note").fill("The carrier has it");
    await expectSound(page);
    await button(page, "It took effect").click();
    await shown(page, ".nothing", "Nothing is waiting");
    expect((await conversation.ask("Well?")).unknownCalls).toEqual([]);
    expect(JSON.stringify(shop.model.requests.at(-1).items)).toContain("The carrier has it");
  });
});
