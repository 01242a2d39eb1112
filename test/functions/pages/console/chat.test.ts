import { describe, expect, it } from "vitest";
import { lacksChromium } from "../../../support/browser.ts";
import { pixel, useShop } from "./shop.ts";
import { button, expectSound, field, hasStatus, say, shown, useBrowser } from "./visit.ts";

describe.skipIf(lacksChromium("The console's chat"))("the console's chat, under a mount path", () => {
  const [visit, shop] = [useBrowser(), useShop()];

  it("shows text as it comes and a message that waits, and stops a turn", async () => {
    shop.model.script(
      { text: "The first half is here, and the second half never arrives at all.", cut: "stall" },
      { text: "Next." },
    );
    const page = await visit(shop.link);
    await say(page, "Tell me");
    await shown(page, ".prose", "The first");
    await say(page, "And then?");
    await shown(page, ".mine", "Waiting for its turn");
    await expectSound(page);
    await button(page, "Stop").click();
    await shown(page, ".notice", "The turn was stopped");
    await shown(page, ".prose", "Next.");
    expect(await page.locator(".prose").allTextContents()).toEqual(["Next."]);
    expect(await page.locator(".mine").allTextContents()).toEqual(["Tell me", "And then?"]);
  });

  it("shows a running tool's progress", async () => {
    shop.model.script({ calls: [{ name: "scan" }] });
    const page = await visit(shop.link);
    await say(page, "Scan");
    await shown(page, ".call:has(.busy)", "Shelf 3 of 9");
    await button(page, "Stop").click();
    await shown(page, ".call .status", "Interrupted");
  });

  it("talks to the chosen agent, sends and shows files, and counts tokens", async () => {
    const usage = { input: 1200, output: 34, cacheRead: 300, cacheWrite: 0 };
    shop.model.script({ calls: [{ name: "draw" }], usage }, { reasoning: [{ text: "It rhymes." }], text: "Here." });
    const page = await visit(shop.link);
    await field(page, "Agent").selectOption("poet");
    await page
      .locator("[type=file]")
      .setInputFiles({ name: "mine.png", mimeType: "image/png", buffer: Buffer.from(pixel, "base64") });
    await say(page, "Draw this");
    await shown(page, ".round", "1,500 tokens in (300 cached), 34 out");
    await shown(page, ".chat-header", /poet agent.*1,510 tokens in \(300 cached\), 39 out/);
    expect(shop.model.requests.at(-1).instructions).toContain("Answer in verse.");
    expect(shop.model.requests.at(-2).items).toContainEqual({ type: "file", mediaType: "image/png", base64: pixel });

    for (const name of ["mine.png", "chart.png"])
      expect(await page.getByAltText(name).evaluate((image) => image.decode().then(() => image.naturalWidth))).toBe(1);
    expect(await page.locator("img").count()).toBe(2);
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.getByRole("button", { name: "chart.svg" }).click(),
    ]);
    expect(download.suggestedFilename()).toBe("chart.svg");
    await page.getByText("Reasoning").click();
    await shown(page, ".reasoning", "It rhymes.");
    await expectSound(page);
  });

  it("lets no message or reply read backwards", async () => {
    shop.model.script({ text: "Refunded \u202E001" });
    const page = await visit(shop.link);
    await field(page, "Message").fill("Refund \u202E002");
    await page.keyboard.press("Enter");
    await shown(page, ".bubble", "Refund [U+202E]002");
    await shown(page, ".turn .prose", "Refunded [U+202E]001");
  });

  it("renders Markdown, and leaves HTML, script links and remote images as text", async () => {
    const text = [
      "# Stock\n**Bold**, `a < b`, R&D and [a page](https://shop.test/a).",
      "- [x] one\n- two",
      "| Item | Left |\n| --- | --: |\n| Tea | 3 |",
      '<img src="https://shop.test/b.png" onerror="alert(1)"><script>alert(2)</script>',
      "[script](javascript:alert(3)) [local](/v1/tools) ![chart](https://shop.test/c.png)",
    ];
    shop.model.script({ text: text.join("\n\n") });
    const page = await visit(shop.link);
    await say(page, "<b>Stock?</b>");
    await shown(page, ".turn .prose", "[Image: chart]");
    expect(await page.locator(".prose :is(strong, code, li, td)").allTextContents()).toEqual([
      "Bold",
      "a < b",
      "[x] one",
      "two",
      "Tea",
      "3",
    ]);
    expect(await page.locator(".prose").textContent()).toContain(text[3]);
    expect(await page.locator(".prose").textContent()).toContain("R&D");
    expect(await page.locator("main :is(img, script), .bubble *").count()).toBe(0);
    expect(await page.locator(".prose a").evaluateAll((links) => links.map(({ href }) => href))).toEqual([
      "https://shop.test/a",
      "https://shop.test/c.png",
    ]);
    await expectSound(page);
  });

  it("shows as plain text a reply that nests or spreads without bound", async () => {
    const table = `${"|a".repeat(500)}\n${"|-".repeat(500)}\n${"a\n".repeat(500)}b`;
    const page = await visit(shop.link);
    for (const [i, text] of [`${">".repeat(200)} a`, `${">".repeat(10_000)} a`, table].entries()) {
      shop.model.script({ text });
      await say(page, `Reply ${i}`);
      expect(await page.locator(".turn .verbatim").nth(i).textContent()).toBe(text);
    }
  });

  it("shows a setback, a failure and a warning, and retries", async () => {
    shop.model.script(
      { fail: "overloaded", retryAfter: 0 },
      { fail: "auth" },
      { text: "Back, but cut", stop: "length" },
    );
    const page = await visit(shop.link);
    await say(page, "Hello");
    await shown(page, ".notice", "Another try");
    await shown(page, ".notice", "The turn failed");
    await expectSound(page);
    await button(page, "Retry").click();
    await shown(page, ".prose", "Back, but cut");
    await shown(page, ".notice", "Warning");
    await hasStatus(page, "Idle");
  });

  it("keeps a message that is refused", async () => {
    const page = await visit(shop.link);
    await field(page, "Message").fill("Read this");
    await page
      .locator("[type=file]")
      .setInputFiles({ name: "big.pdf", mimeType: "application/pdf", buffer: Buffer.alloc(2000) });
    await button(page, "Send").click();
    await shown(page, "[role=alert]", "limits.attachmentBytes");
    expect(await field(page, "Message").inputValue()).toBe("Read this");
    await button(page, "Remove big.pdf").click();
    shop.model.script({ text: "Read what?" });
    await button(page, "Send").click();
    await shown(page, ".prose", "Read what?");
  });

  it("decides on a crewmate's call, and opens its conversation", async () => {
    shop.model.script(
      { calls: [{ name: "recruit_robot", arguments: { name: "clerk", instructions: "Do refunds." } }] },
      { calls: [{ name: "assign_robot", arguments: { name: "clerk", task: "Refund A-1" } }] },
      { calls: [{ name: "refund", arguments: { order: "A-1", amount: 5 } }] },
      { text: "The clerk is done." },
      { text: "All done." },
    );
    const page = await visit(shop.link);
    await say(page, "Have a robot refund it");
    await button(page, "Approve").click();
    await shown(page, ".prose", "All done.");
    expect(await page.locator(".call summary .status").allTextContents()).toEqual([
      "Done",
      "Done",
      "A crewmate's call",
    ]);
    await page.getByRole("link", { name: "clerk", exact: true }).click();
    await shown(page, ".prose", "The clerk is done.");
    expect(await field(page, "Message").count()).toBe(0);
  });
});
