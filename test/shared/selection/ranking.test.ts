import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { listedCatalog } from "../../../infra/search-index/listed-catalog.ts";
import { writeIndex } from "../../../shared/selection/write-index.ts";
import { mean, measureQuality } from "../../bench/filter/quality.ts";
import { publicSets, writtenSet } from "../../bench/filter/sets.ts";
import { listed, numbered, offerFor, picksOf, shop } from "./shop.ts";

const workplace = writtenSet("workplace");

test.each([
  ["I want my money back", "refund_order"],
  ["Where is my parcel?", "track_shipment"],
  ["Will it rain in Leeds?", "get_weather"],
  ["Do you offer refunds?", "refund_order"],
  ["Hi! Could you find me some headphones? Thanks", "search_products"],
  ["ＷＥＡＴＨＥＲ", "get_weather"],
])("%s picks %s first", async (text, tool) => {
  expect((await picksOf(shop, text))[0]).toBe(tool);
});

test.each(["Hello!", "thanks, have a nice day", "How old are you?", "yes, do it", "ok go ahead", "hola", "👍", " "])(
  "%j picks nothing",
  async (text) => expect(await picksOf(workplace.tools, text)).toEqual([]),
);

test.each([
  ["What is 17 * 23?", "Do arithmetic."],
  ["What day is it?", "Gives the date."],
  ["Summarize https://a.example/b", "Fetches a URL."],
  ["What's in notes.md?", "Reads a file."],
])("%s finds the tool that says %j", async (text, description) => {
  expect(await picksOf([...shop, listed("wanted", description)], text)).toContain("wanted");
});

test.each(["what's 17 times 23", "12 plus 30", "9 squared"])(
  "%s puts the calculator before the clock",
  async (text) => {
    const tools = [listed("clock", "The time in any time zone."), listed("calculator", "Do arithmetic.")];
    expect((await picksOf(tools, text))[0]).toBe("calculator");
  },
);

test("a very long definition is offered only when it is among the best", async () => {
  const parameters = { properties: { code: { enum: Array.from({ length: 2000 }, (_, i) => i) } } };
  const others = Array.from({ length: 7 }, (_, i) => listed(`t${i}x`, "Report on parcels."));
  const tools = [...others, listed("long", "Report on customs, duties and parcels.", { parameters })];
  expect(await picksOf(tools, "report on parcels")).toEqual(others.map(({ name }) => name));
  expect(await picksOf(tools, "report on customs")).toContain("long");
});

test("a clear request picks a handful", async () => {
  const picked = await picksOf(workplace.tools, "What's the weather forecast for Paris?");
  expect(picked[0]).toBe("weather_get_forecast");
  expect(picked.length).toBeLessThanOrEqual(5);
});

test("each part of a request finds its tool", async () => {
  const text = "List the open pull requests of the repository acme/api on GitHub, sorted by age. Then send an SMS.";
  const picked = await picksOf(workplace.tools, text);
  expect(picked.slice(0, 10)).toEqual(expect.arrayContaining(["github_list_pull_requests", "twilio_send_sms"]));
});

test.each([
  ["a parameter's name", { parameters: { properties: { zebraCount: {} } } }],
  ["a parameter's description", { parameters: { properties: { a: { description: "A zebra" } } } }],
  ["a nested choice", { parameters: { properties: { a: { items: { anyOf: [{ enum: ["zebra", 1] }] } } } } }],
  ["an example", { examples: ["Show me a zebra"] }],
])("matches %s", async (_, fields) => {
  expect(await picksOf([...shop, listed("other", "Does it.", fields)], "zebras")).toEqual(["other"]);
});

test("a word that every tool of a tiny catalogue has still matches", async () => {
  const tools = [listed("a", "Open an issue."), listed("b", "Close an issue.")];
  expect(await picksOf(tools, "about that issue")).toHaveLength(2);
  expect(await picksOf(tools.slice(1), "about that issue")).toEqual(["b"]);
});

test("a rejected tool does not crowd out the permitted ones", async () => {
  const tools = [listed("refund_order", "Refund an order."), listed("other", "Notes, labels, memos or a refund.")];
  expect(await picksOf(tools, "refund order", { rejected: ["refund"] })).toEqual(["other"]);
});

describe("other languages", () => {
  const cases = [
    ["Consulta el pronóstico del tiempo.", "¿Cual es el pronostico para Madrid?"],
    ["Storniert eine Bestellung.", "Bitte meine Bestellungen stornieren"],
    ["Rembourser un achat.", "Je veux un remboursement"],
    ["Показывает погоду в городе.", "Какая погода в Москве?"],
    ["Στέλνει ένα μήνυμα.", "ΣΤΕΙΛΕ ΜΗΝΥΜΑ"],
    ["查询城市的天气预报", "北京明天天气怎么样？"],
    ["注文をキャンセルします", "この注文を取り消してください"],
    ["환율을 조회합니다", "오늘 환율이 얼마예요?"],
    ["ค้นหาร้านอาหาร", "มีร้านอาหารแถวนี้ไหม"],
    ["يعرض حالة الطقس", "طقس دبي"],
    ["मौसम की जानकारी देता है", "दिल्ली का मौसम कैसा है"],
  ];
  const tools = cases.map(([description], i) => listed(`t${i}x`, description));
  test.each(cases.map(([, text], i) => [text, i]))("%s", async (text, i) => {
    expect(await picksOf(tools, text)).toEqual([`t${i}x`]);
  });
});

describe("a pasted megabyte", () => {
  const paste = workplace.requests
    .map(({ query }) => query)
    .join(". ")
    .repeat(260);
  const tools = [...workplace.tools, listed("translate", "Translate a text."), listed("xy_zzy", "Magic.")];

  test("keeps the request before or after it", async () => {
    expect(await picksOf(tools, `Put this into French: ${paste}`)).toContain("translate");
    expect(await picksOf(tools, `${paste}\nPut that into French.`)).toContain("translate");
  });

  test("gives up a name in its middle", async () => {
    expect((await picksOf(tools, `${paste} (XY_ZZY) ${paste}`))[0]).toBe("xy_zzy");
  });
});

test("a name counts only when it is whole", async () => {
  expect(await picksOf(numbered(3), "at1x t2xx")).toEqual([]);
  expect(await picksOf(numbered(3), "请用t1x查")).toEqual(["t1x"]);
});

test("the index is searched wherever its bytes lie", async () => {
  const catalog = await listedCatalog(shop);
  catalog.app.index = async () => Uint8Array.of(0, ...writeIndex(shop)).subarray(1);
  expect((await offerFor(catalog, "a refund, please")).picked).toEqual(["refund_order"]);
});

test("any text against any tools gives at most 30 distinct tools", async () => {
  const text = fc.oneof(
    fc.string({ unit: "binary" }),
    fc.lorem({ maxCount: 30 }),
    fc.constant("__proto__ constructor"),
  );
  const tool = fc.record({ description: text, parameters: fc.object() });
  const property = fc.asyncProperty(fc.array(tool, { maxLength: 50, size: "max" }), text, async (tools, message) => {
    const picked = await picksOf(
      tools.map((fields, i) => ({ name: `t_${i}`, ...fields })),
      message,
    );
    expect(picked).toEqual([...new Set(picked)].slice(0, 30));
  });
  await fc.assert(property, { seed: 1, numRuns: 50 });
});

test.each(["workplace", "operations"])("finds most tools for terse %s requests", async (name) => {
  expect((await measureQuality(writtenSet(name))).recallAt30).toBeGreaterThan(85);
});

const sets = publicSets();
test.skipIf(sets.length === 0)("meets its targets on the public sets (needs TOOLROUND_TEST_DATA)", async () => {
  const results = await Promise.all(sets.map(measureQuality));
  const misses = results.map(({ missesOverBaseline }) => missesOverBaseline);
  expect(Math.exp(mean(misses.map(Math.log)))).toBeLessThanOrEqual(0.5);
  expect(Math.max(...misses)).toBeLessThan(1);
  expect(mean(results.map(({ recallAt10 }) => recallAt10))).toBeGreaterThan(mean(sets.map(({ baseline }) => baseline)));
  for (const { silentSmallTalk } of results) expect(silentSmallTalk).toBeGreaterThanOrEqual(80);
});
