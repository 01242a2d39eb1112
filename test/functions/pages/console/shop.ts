import { afterAll, afterEach, beforeAll, expect } from "vitest";
import { serveFetch } from "../../../support/browser.ts";
import { apiKey, startDevServer } from "../../../support/dev-server.ts";
import { toolSource } from "../../../support/project.ts";
import { anthropic } from "../../../support/stand-ins/anthropic.ts";
import { startStandIn } from "../../../support/stand-ins/stand-in.ts";

export const pixel = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

const forever = "new Promise(() => {})";

const tools = {
  refund: `description: "Refund an order.",
    parameters: z.object({ order: z.string(), amount: z.number().positive().describe("In euros.") }),
    approval: { approvers: ["finance"], editable: ["amount"] },
    execute: ({ amount }) => "Refunded " + amount`,
  book: `description: "Book a table.",
    execute: (_, { answer }) => answer?.content ?? question({ message: "How many are coming?", schema: {
      type: "object", required: ["guests"], properties: {
        guests: { type: "integer", title: "Guests" },
        seat: { type: "string", enum: ["inside", "outside"] },
        extras: { type: "array", items: { enum: ["cake", "flowers"] } },
      } } })`,
  draw: `description: "Draw a chart.",
    execute: () => [
      attachment(Uint8Array.from(atob("${pixel}"), (c) => c.charCodeAt(0)), { name: "chart.png" }),
      attachment(new TextEncoder().encode("<svg/>"), { name: "chart.svg" }),
    ]`,
  scan: `description: "Scan the stock.", idempotent: true,
    execute: (_, { progress }) => (progress("Shelf 3 of 9"), ${forever})`,
  ship: `description: "Ship a parcel.", timeout: "100ms", execute: () => ${forever}`,
};

const files = {
  ...Object.fromEntries(
    Object.entries(tools).map(([name, fields]) => [`tools/${name}.ts`, toolSource(`always: true, ${fields}`)]),
  ),
  "toolround.config.ts": `import { defineConfig, notifiers } from "toolround";
export default defineConfig({
  entry: { file: "./worker.ts", path: "/assistant" },
  model: "${anthropic.model}",
  agents: { poet: { instructions: "Answer in verse." } },
  approvers: { finance: { notify: notifiers.slack({ urlEnv: "SLACK_URL" }) } },
  tools: { autoFilter: false },
  limits: { attachmentBytes: 1000 },
});`,
  "worker.ts": `import { Hono } from "hono";
import app from "toolround/app";
import { createWorker } from "toolround/cloudflare";
const { worker, Conversation, UserValues } = createWorker(app);
export { Conversation, UserValues };
export default new Hono().route("/assistant", worker);`,
};

/** For a suite: an app on workerd, mounted under a path, whose model follows a script and whose Slack refuses. */
export function useShop() {
  const shop = { model: undefined, server: undefined, link: "" };
  let slack: Awaited<ReturnType<typeof serveFetch>>;
  beforeAll(async () => {
    [shop.model, slack] = await Promise.all([
      startStandIn(anthropic),
      serveFetch(() => new Response("no_service", { status: 404 })),
    ]);
    shop.server = await startDevServer({ files, env: { ...shop.model.env, SLACK_URL: slack.url } });
    shop.link = `${shop.server.url}/assistant/console#key=${apiKey}`;
  });
  afterEach(() => expect(shop.model.refusals).toEqual([]));
  afterAll(() => Promise.all([shop.server?.stop(), shop.model?.close(), slack?.close()]));
  return shop;
}
