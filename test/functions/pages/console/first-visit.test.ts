import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { lacksChromium, viewports } from "../../../support/browser.ts";
import { apiKey, startDevServer } from "../../../support/dev-server.ts";
import { button, chatLink, expectSound, field, go, hasStatus, say, shown, useBrowser } from "./visit.ts";

describe.skipIf(lacksChromium("The console"))("the console of a new project, with the offline model", () => {
  const visit = useBrowser();
  let server: Awaited<ReturnType<typeof startDevServer>>;
  beforeAll(async () => {
    server = await startDevServer({ args: ["--require", "toolround/tools", "--rejected-tools", "dns"] });
  });
  afterAll(() => server?.stop());
  const signedIn = (options = {}) => visit(`${server.url}/console#key=${apiKey}`, options);

  it("is linked to at start-up, without a key that came from the shell", async () => {
    await server.waitFor(/Try it/);
    expect(server.output()).toContain(`${server.url}/console\n`);
    expect(server.output()).not.toContain(apiKey);
    const { headers } = await fetch(`${server.url}/console`);
    expect(headers.get("content-security-policy")).toMatch(
      /^default-src 'none'; script-src 'sha256-.*frame-ancestors 'none'/,
    );
  });

  it("is signed in by the printed link, when the key was made up", async () => {
    await using fresh = await startDevServer({ env: { TOOLROUND_API_KEY: undefined } });
    await fresh.waitFor(/Try it/);
    await field(await visit(fresh.output().match(/http\S+#key=\S+/)[0]), "Message").waitFor();
  });

  it("asks for the key, takes it as people paste it, and forgets it on signing out", async () => {
    const page = await visit(`${server.url}/console`);
    await field(page, "Operator's key").fill("wrong");
    await page.keyboard.press("Enter");
    await shown(page, "[role=alert]", "not this server's key");
    await expectSound(page);
    await field(page, "Operator's key").fill(` TOOLROUND_API_KEY="${apiKey}" `);
    await page.keyboard.press("Enter");
    await field(page, "Message").waitFor();
    await page.reload();
    await button(page, "Sign out").click();
    await page.reload();
    await field(page, "Operator's key").waitFor();
  });

  it("takes the key out of the link, and shows a turn's tools, calls and rounds", async () => {
    const page = await signedIn();
    await button(page, "What is 17 * 23?").waitFor();
    expect(page.url()).toBe(`${server.url}/console`);
    await expectSound(page);
    await button(page, "What is 17 * 23?").click();
    await shown(page, ".prose", "391");
    await shown(page, ".picked", "calculator");
    await shown(page, ".round", "Round 2");
    await page.locator(".call summary").click();
    await shown(page, ".call .row", "17 * 23");
    await shown(page, "nav [aria-current]", "What is 17 * 23?");
    await expectSound(page);
  });

  it("approves with the keyboard alone, and not by Enter in a field", async () => {
    const page = await signedIn();
    await page.locator("textarea:focus").waitFor();
    await page.keyboard.type('Save "buy milk" to notes.txt\n');
    await shown(page, ".call .status", "Done");
    await hasStatus(page, "Idle");
    await page.keyboard.type("Delete notes.txt\n");
    await hasStatus(page, "Waiting");
    await expectSound(page);
    for (let presses = 0; presses < 3; presses++) await page.keyboard.press("Shift+Tab");
    await page.keyboard.type("Not needed\n again");
    await page.keyboard.press("Tab");
    await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    await shown(page, ".approval .notice", "Approved. The operator decided: Not needed again");
    await hasStatus(page, "Idle");
    expect(await page.locator(".call summary .status").allTextContents()).toEqual(["Done", "Done"]);
  });

  it("lists every owner's conversations on a phone, and deletes one", async () => {
    await server.say("sums", "What is 2 + 2?", { "Toolround-User": "ada" });
    await server.say("sums", "What is 3 + 3?", { "Toolround-User": "bob" });
    const page = await signedIn({ viewport: viewports.phone });
    await button(page, "Menu").click();
    await shown(page, "nav a", "user:bob");
    await expectSound(page);
    await page.setViewportSize(viewports.phone);
    await field(page, "Owner").fill("ada");
    await page.keyboard.press("Enter");
    await page.locator("nav a", { hasText: "user:bob" }).waitFor({ state: "detached" });
    await page.getByRole("link", { name: "What is 2 + 2?" }).click();
    await shown(page, ".prose", "4");

    page.once("dialog", (dialog) => dialog.accept());
    await button(page, "Delete conversation").click();
    await page.waitForURL(/#new/);
    await go(page, chatLink("sums", "user:ada"));
    await shown(page, "h1", "This conversation is gone");
    expect((await server.fetch("/v1/conversations/sums?owner=user:bob")).status).toBe(200);
  });

  it("searches the tools, and marks those that are not allowed", async () => {
    const page = await signedIn();
    await page.getByRole("link", { name: "Tools" }).click();
    await shown(page, ".tool:has(.status)", "dns_tool");
    await field(page, "Search tools").fill("CALCULATOR");
    await shown(page, "[role=status]", /^1 tool$/);
    await page.locator(".tool summary").click();
    await shown(page, ".tool .row", "expression");
    await expectSound(page);
  });

  it("lets go of its stream while the tab is hidden, and catches up after", async () => {
    await server.say("away", "What is 7 * 7?");
    const page = await signedIn();
    const setHidden = (value) =>
      page.evaluate((value) => {
        Object.defineProperty(document, "hidden", { value, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
      }, value);
    await go(page, chatLink("away"));
    await shown(page, ".prose", "49");
    await Promise.all([
      page.waitForEvent("requestfailed", (request) => request.url().includes("/events")),
      setHidden(true),
    ]);
    await server.say("away", "What is 8 * 8?");
    await setHidden(false);
    await shown(page, ".prose", "64");
    expect(await page.locator(".turn").count()).toBe(2);
  });

  it("keeps a draft, and goes on after the server has restarted", async () => {
    const page = await signedIn();
    await say(page, "What is 5 * 5?");
    await shown(page, ".prose", "25");
    await field(page, "Message").fill("What is 6 * 6?");
    await page.getByRole("link", { name: "Inbox" }).click();
    await shown(page, ".nothing", "Nothing is waiting");
    await page.goBack();
    await shown(page, ".prose", "25");
    await server.kill();
    await shown(page, "[role=alert]", "Reconnecting");
    await server.restart();
    await button(page, "Send").click();
    await shown(page, ".prose", "36");
    expect(await page.locator(".bubble").allTextContents()).toEqual(["What is 5 * 5?", "What is 6 * 6?"]);
  });
});
