import { expect, onTestFinished, test } from "vitest";
import { listedCatalog } from "../../../infra/search-index/listed-catalog.ts";
import { systemClock } from "../../../shared/runtime/platform.ts";
import { embeddingsRanker } from "../../../shared/selection/index.ts";
import { serveJson } from "../../support/json-server.ts";
import { offerFor, picksOf, shop } from "./shop.ts";

async function rankedBy(ranker, env = {}) {
  const lines = [];
  return { ...(await listedCatalog(shop, { ranker }, env)), log: (line) => lines.push(line), lines };
}

test("a ranker decides the order, but cannot bring in what is not permitted", async () => {
  const rank = ({ tools, matches }) => [{ tool: { name: "apply_coupon" } }, { tool: tools.at(-1) }, ...matches];
  const picked = await picksOf(shop, "weather", { ranker: { rank }, rejected: ["coupon"] });
  expect(picked).toEqual(["track_shipment", "get_weather"]);
});

test.each([
  ["throws", () => Promise.reject(new Error("Down"))],
  ["returns nonsense", ({ matches }) => matches.pop()],
  ["never answers", () => new Promise(() => {})],
])("the built-in ranking stands in for a ranker that %s", async (_, rank) => {
  const clock = { after: (_, expire) => systemClock.after(0, expire) };
  const catalog = { ...(await rankedBy({ rank })), clock };
  expect((await offerFor(catalog, "weather")).picked).toEqual(["get_weather"]);
  expect(catalog.lines).toMatchObject([{ level: "warn", event: "ranker_failed" }]);
});

const vectorOf = (text) => (/refund|Geld/.test(text) ? [3, 0, 0] : /^\w+:/.test(text) ? [0, 3, 0] : [0, 0, 3]);

async function embeddingsApi(status = 200) {
  const requests = [];
  const server = await serveJson((request, response) => {
    requests.push(request);
    const data = request.body.input.map((text, index) => ({ index, embedding: vectorOf(text) })).reverse();
    response.writeHead(status).end(JSON.stringify({ data, echo: request.headers.authorization }));
  });
  onTestFinished(server.close);
  const ranker = embeddingsRanker({ model: "openai/text-embedding-3-small", dimensions: 3 });
  return {
    requests,
    catalog: await rankedBy(ranker, { OPENAI_BASE_URL: `${server.url}/v1`, OPENAI_API_KEY: "sk-key" }),
  };
}

test("embeddings add what words miss, and each tool is embedded once", async () => {
  const { requests, catalog } = await embeddingsApi();
  expect((await offerFor(catalog, "Geld zurück, weather")).picked).toEqual(["get_weather", "refund_order"]);
  expect((await offerFor(catalog, `hello ${"😀".repeat(100_000)}`)).picked).toEqual([]);
  expect(requests.map(({ body }) => body.input.length).sort()).toEqual([1, 1, 6]);
  expect(requests[2].body.input[0].length).toBeLessThan(4000);
  expect(requests[0]).toMatchObject({
    path: "/v1/embeddings",
    headers: { authorization: "Bearer sk-key" },
    body: { model: "text-embedding-3-small", dimensions: 3 },
  });
});

test("a refusal by the embeddings API is logged without the key", async () => {
  const { catalog } = await embeddingsApi(401);
  expect((await offerFor(catalog, "weather")).picked).toEqual(["get_weather"]);
  expect(catalog.lines).toMatchObject([{ error: "openai/text-embedding-3-small answered with status 401." }]);
});

test("embeddings may come from a function, and from no unknown provider", async () => {
  const ranker = embeddingsRanker({ model: async (texts) => texts.map(vectorOf) });
  expect(await picksOf(shop, "Geld zurück", { ranker })).toEqual(["refund_order"]);
  expect(() => embeddingsRanker({ model: "anthropic/x" })).toThrow("must begin with openai/ or compatible/");
});
