import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { lacksChromium } from "../../../support/browser.ts";
import { apiKey, startDevServer } from "../../../support/dev-server.ts";
import { button, chatLink, field, go, say, shown, useBrowser } from "./visit.ts";

const many = Array.from(
  { length: 5000 },
  (_, i) => `export const report_${i} = defineTool({ description: "Make report ${i}.", execute: () => "Made" });`,
);

describe.skipIf(lacksChromium("The console at scale"))("the console draws only a part of", () => {
  const visit = useBrowser();
  let server: Awaited<ReturnType<typeof startDevServer>>;
  beforeAll(async () => {
    server = await startDevServer({
      files: { "tools/many.ts": `import { defineTool } from "toolround";\n${many.join("\n")}` },
    });
  });
  afterAll(() => server?.stop());

  it("a conversation of 2,000 messages", async () => {
    for (let turn = 1; turn <= 1000; turn++) {
      const wait = turn % 50 === 0 ? "?wait=60&last=0" : "";
      await (await server.fetch(`/v1/conversations/long/messages${wait}`, { json: { text: `Hello ${turn}` } })).json();
    }
    const page = await visit(`${server.url}/console#key=${apiKey}`);
    await field(page, "Message").waitFor();
    await go(page, chatLink("long"));
    await shown(page, ".bubble", "Hello 1000");
    expect(await page.locator(".turn").count()).toBe(30);
    await say(page, "call report_7");
    await shown(page, ".prose", "Made");
    await button(page, "Earlier messages").click();
    await shown(page, ".bubble", "Hello 941");
    expect(await page.locator(".turn").count()).toBe(61);
  });

  it("a catalogue of 5,000 tools", async () => {
    const page = await visit(`${server.url}/console#key=${apiKey}`);
    await page.getByRole("link", { name: "Tools" }).click();
    await button(page, "More tools").click();
    await shown(page, "[role=status]", "The first 100 tools");
    await field(page, "Search tools").pressSequentially("report 4999");
    await shown(page, "[role=status]", /^1 tool$/);
    expect(await page.locator(".tool summary code").allTextContents()).toEqual(["report_4999"]);
  });
});
