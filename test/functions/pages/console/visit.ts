import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { accessibilityViolations, launchBrowser, viewports } from "../../../support/browser.ts";

/** Starts Chromium for a suite. Each visit fails its test on a script error, a breach of the policy or a request to another origin. */
export function useBrowser() {
  let browser: Awaited<ReturnType<typeof launchBrowser>>;
  beforeAll(async () => {
    browser = await launchBrowser();
  });
  afterAll(() => browser?.close());

  return async (url, options = {}) => {
    const page = await browser.newPage({ viewport: viewports.desktop, reducedMotion: "reduce", ...options });
    const faults = [];
    page.setDefaultTimeout(30_000);
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (entry) => /Content Security|Trusted/.test(entry.text()) && faults.push(entry.text()));
    page.on(
      "request",
      (request) => new URL(request.url()).origin === new URL(url).origin || faults.push(request.url()),
    );
    onTestFinished(async () => {
      await page.close();
      expect(faults).toEqual([]);
    });
    await page.goto(url);
    return page;
  };
}

export const chatLink = (id, owner = "operator") => `#chat?${new URLSearchParams({ owner, id })}`;
export const go = (page, hash) => page.evaluate((to) => location.assign(to), hash);
export const button = (page, name) => page.getByRole("button", { name, exact: true });
export const field = (page, name) => page.getByLabel(name, { exact: true });
export const shown = (page, selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
export const hasStatus = (page, status) => shown(page, ".chat-header .status", status);

export async function say(page, text) {
  await field(page, "Message").fill(text);
  await page.keyboard.press("Enter");
  await shown(page, ".bubble", text);
}

/** No complaint from axe, and nothing too wide, on a phone in the dark and on a desktop in the light. */
export async function expectSound(page) {
  for (const [viewport, colorScheme] of [
    [viewports.phone, "dark"],
    [viewports.desktop, "light"],
  ]) {
    await Promise.all([page.setViewportSize(viewport), page.emulateMedia({ colorScheme })]);
    expect(await accessibilityViolations(page)).toEqual([]);
    const isTooWide = (all) => all.some(({ scrollWidth, clientWidth }) => scrollWidth > clientWidth);
    expect(await page.locator("html, .scroller, .page, .empty").evaluateAll(isTooWide)).toBe(false);
  }
}
