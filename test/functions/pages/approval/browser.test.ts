import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import {
  accessibilityViolations,
  lacksChromium,
  launchBrowser,
  serveFetch,
  viewports,
} from "../../../support/browser.ts";
import { asked, awkward, bookingForm, everyField, guarded, pendingRefund, tokenFor } from "./examples.ts";

async function after(happen) {
  const shop = await pendingRefund();
  await happen(shop);
  await shop.app.settle();
  return shop;
}

const states = {
  pending: () => pendingRefund(),
  "every field": () =>
    everyField({
      title: "x".repeat(500),
      address: { city: "Bonn", lines: JSON.parse(`${"[".repeat(30)}1${"]".repeat(30)}`) },
    }),
  form: () => asked({ message: "How many are coming?", schema: bookingForm }),
  url: () => asked({ message: "Pay the deposit.", url: "https://pay.test/41" }),
  approved: () => after((shop) => shop.submit({ decision: "approve", "field.amount": "60", reason: "Part was used." })),
  denied: () => after((shop) => shop.submit({ decision: "deny" })),
  expired: () => after((shop) => shop.app.advance("7d")),
  invalid: () => after((shop) => shop.app.delete({ user: "ada" })),
  "sign-in": async () => (await guarded()).shop,
};

describe.skipIf(lacksChromium("The approval page"))("the approval page in Chromium", () => {
  let browser: Awaited<ReturnType<typeof launchBrowser>>;
  beforeAll(async () => {
    browser = await launchBrowser();
  });
  afterAll(() => browser?.close());

  async function open(shop, options = { javaScriptEnabled: false }) {
    const [server, page] = await Promise.all([serveFetch(shop.http.fetch), browser.newPage(options)]);
    onTestFinished(() => page.close().then(server.close));
    await page.goto(server.url + new URL(shop.link()).pathname);
    return page;
  }

  const field = (page, name) => page.getByLabel(name, { exact: true });
  const press = (page, name) => page.getByRole("button", { name }).click();
  const status = (page, text) => page.locator(".status", { hasText: text }).waitFor();

  async function expectSound(page) {
    for (const viewport of Object.values(viewports))
      for (const colorScheme of ["light", "dark"]) {
        await Promise.all([page.setViewportSize(viewport), page.emulateMedia({ colorScheme })]);
        expect(await accessibilityViolations(page)).toEqual([]);
        expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(viewport.width);
        const ink = await page.evaluate("getComputedStyle(document.body).color");
        expect(ink).toBe(colorScheme === "dark" ? "rgb(237, 239, 244)" : "rgb(21, 25, 34)");
      }
  }

  it.each(Object.keys(states))("is styled, accessible and no wider than the screen: %s", async (state) => {
    await expectSound(await open(await states[state](), {}));
  });

  it("approves untouched fields exactly as they were", async () => {
    const shop = await everyField();
    const page = await open(shop);
    await press(page, "Approve");
    await status(page, "Approved");
    expect((await shop.view()).approvals[0].decision.arguments).toBeUndefined();
    expect(shop.runs).toEqual([{ ...awkward, idempotencyKey: expect.any(String) }]);
  });

  it("edits a field of each kind", async () => {
    const shop = await everyField();
    const page = await open(shop);
    const typed = { title: "Boots", body: "a\nb", count: "3", price: "9.5", due: "2027-04-01", note: "New" };
    for (const [name, text] of Object.entries(typed)) await field(page, name).fill(text);
    await field(page, "address").fill('{ "city": "Bonn", "lines": [] }');
    await field(page, "urgent").selectOption("Yes");
    await field(page, "speed").selectOption("standard");
    for (const name of ["wrap", "card"]) await field(page, name).uncheck();
    await press(page, "Approve");
    await status(page, "Approved");
    await shop.app.settle();
    const address = { city: "Bonn", lines: [] };
    expect(shop.runs).toMatchObject([
      { ...typed, count: 3, price: 9.5, urgent: true, speed: "standard", extras: [], address },
    ]);
  });

  it("decides nothing on Enter, and keeps what was typed", async () => {
    const shop = await pendingRefund();
    const page = await open(shop);
    await field(page, "amount").fill("6");
    await field(page, "amount").press("Enter");
    await page.getByText("Nothing is decided yet.").waitFor();
    expect(await field(page, "amount").inputValue()).toBe("6");
    expect((await shop.view()).approvals).toMatchObject([{ status: "pending" }]);
  });

  it("keeps what was typed after a validation error, and marks the field", async () => {
    const shop = await everyField();
    const page = await open(shop, {});
    await field(page, "count").fill("0");
    await field(page, "Reason").fill("\nFewer");
    await press(page, "Approve");
    await page.getByRole("alert").waitFor();
    expect([await field(page, "count").inputValue(), await field(page, "Reason").inputValue()]).toEqual([
      "0",
      "\nFewer",
    ]);
    expect(await page.locator("[aria-invalid]").getAttribute("name")).toBe("field.count");
    await expectSound(page);

    await field(page, "count").fill("1");
    await press(page, "Approve");
    await status(page, "Approved");
    await shop.app.settle();
    expect(shop.runs).toMatchObject([{ ...awkward, count: 1 }]);
  });

  it("takes a signed-in approver's decision, though the page withholds its origin", async () => {
    const { shop } = await guarded();
    const page = await open(shop, { extraHTTPHeaders: { "x-assertion": await tokenFor({ sub: "u42" }) } });
    await press(page, "Approve");
    await page.getByText("finance (u42)").waitFor();
    await shop.app.settle();
    expect(shop.amounts()).toEqual([100]);
  });

  it("denies with a reason", async () => {
    const shop = await pendingRefund();
    const page = await open(shop);
    await field(page, "Reason").fill("Zu spät.\nSorry.");
    await press(page, "Deny");
    await status(page, "Denied");
    expect((await shop.view()).approvals[0].decision.reason).toBe("Zu spät.\nSorry.");
  });

  it("answers a question, with its defaults and without what was left empty", async () => {
    const shop = await states.form();
    const page = await open(shop);
    await field(page, "Seats").fill("4");
    await field(page, "Room").selectOption("Terrace");
    await press(page, "Send");
    await status(page, "Answered");
    expect(JSON.parse((await shop.view()).text).content).toEqual({ seats: 4, room: "t", remind: true });
  });

  it("declines a question whose required fields are empty", async () => {
    const shop = await states.form();
    const page = await open(shop);
    await press(page, "Decline");
    await status(page, "Declined");
    expect(JSON.parse((await shop.view()).text).action).toBe("decline");
  });
});
