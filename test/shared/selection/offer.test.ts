import { describe, expect, test } from "vitest";
import { listedCatalog } from "../../../infra/search-index/listed-catalog.ts";
import { findTools } from "../../../shared/selection/find-tools.ts";
import { writtenSet } from "../../bench/filter/sets.ts";
import { listed, namesOf, numbered, offerFor, shop } from "./shop.ts";

/** A catalogue in which the named tools are not available. `asked` collects those that were asked. */
async function withUnavailable(tools, unavailable, settings = {}) {
  const catalog = await listedCatalog(tools, settings);
  const asked = [];
  for (const tool of catalog.app.tools) tool.conditional = true;
  const available = async ({ name }) => asked.push(name) && !unavailable.includes(name);
  return { ...catalog, available, asked };
}

test("forced, always and named tools come first, and survive the cap", async () => {
  const tools = [...numbered(60), listed("clock", "Tells.", { always: true })];
  const text = namesOf(tools.slice(0, 50)).join(" ");
  const { picked } = await offerFor(await listedCatalog(tools), text, { required: ["t59x", "unknown"] });
  expect(picked).toEqual(["t59x", "clock", ...namesOf(tools.slice(0, 28))]);
});

test("tools in play keep their order, and new ones follow", async () => {
  const inPlay = new Map([
    ["track_shipment", 1],
    ["apply_coupon", 2],
  ]);
  const { tools, picked } = await offerFor(await listedCatalog(shop), "weather?", { inPlay });
  expect(namesOf(tools)).toEqual(["track_shipment", "apply_coupon", "get_weather"]);
  expect(picked).toEqual(["get_weather"]);
});

test("a follow-up adds only its best few tools", async () => {
  const catalog = await listedCatalog(writtenSet("workplace").tools);
  const text = "And email that to Bob";
  const { picked } = await offerFor(catalog, text, { inPlay: new Map([["weather_get_forecast", 1]]) });
  expect(picked).toHaveLength(3);
  expect(picked).toContain("gmail_send_email");
  expect((await offerFor(catalog, text)).picked.length).toBeGreaterThan(3);
});

test("a follow-up that only varies the request adds nothing", async () => {
  const inPlay = new Map([["weather_get_forecast", 1]]);
  const { tools } = await offerFor(await listedCatalog(writtenSet("workplace").tools), "And last week?", { inPlay });
  expect(namesOf(tools)).toEqual(["weather_get_forecast"]);
});

test("what is rejected, unavailable or gone is offered by no route", async () => {
  const tools = shop.map((tool) => ({ ...tool, always: /refund|weather/.test(tool.name) }));
  const catalog = await withUnavailable(tools, ["get_weather"], { rejected: ["refund"] });
  const names = ["refund_order", "get_weather", "deleted_tool"];
  const inPlay = new Map(names.map((name) => [name, 1]));
  const offer = await offerFor(catalog, names.join(" "), { inPlay, required: names });
  const search = await findTools(catalog, { query: names.join(" ") });
  expect(JSON.stringify([offer, search])).not.toMatch(/refund_order|get_weather|deleted_tool/);
});

test("of a large catalogue, only the tools at stake are asked whether they are available", async () => {
  const catalog = await withUnavailable(numbered(500), []);
  await offerFor(catalog, "t7x");
  expect(catalog.asked).toEqual(["t7x", "t0x"]);
});

describe("at the cap", () => {
  const all = namesOf(numbered(60));

  test("the stalest go in one batch, so that the next turns only append", async () => {
    const inPlay = new Map(all.slice(0, 30).map((name, i) => [name, 30 - i]));
    const { tools } = await offerFor(await listedCatalog(numbered(60)), "t40x", { inPlay });
    expect(namesOf(tools)).toEqual([...all.slice(0, 14), "t40x"]);
  });

  test("the latest turn's tools go only as far as needed, the last first", async () => {
    const inPlay = new Map(all.slice(0, 30).map((name) => [name, 1]));
    const { tools } = await offerFor(await listedCatalog(numbered(60)), "t40x", { inPlay });
    expect(namesOf(tools)).toEqual([...all.slice(0, 29), "t40x"]);
  });

  test("a provider's lower limit leaves room for find_tools", async () => {
    const { tools, finder } = await offerFor(await listedCatalog(numbered(60)), all.join(" "), { maxTools: 8 });
    expect([tools.length, finder?.name]).toEqual([7, "find_tools"]);
  });
});

describe("with the filter off", () => {
  test("every permitted tool is offered, and no finder", async () => {
    const catalog = await listedCatalog(numbered(50), { autoFilter: false, rejected: ["=t3x"] });
    const { tools, finder } = await offerFor(catalog, "hello");
    expect([tools.length, finder]).toEqual([49, undefined]);
  });

  test("more tools than the provider takes are filtered after all", async () => {
    const { picked, finder } = await offerFor(await listedCatalog(numbered(200), { autoFilter: false }), "t199x");
    expect([picked, finder?.name]).toEqual([["t199x"], "find_tools"]);
  });
});

describe("find_tools", () => {
  test("names a small catalogue, the same on every turn, and not a large one", async () => {
    const catalog = await listedCatalog(shop);
    const { finder } = await offerFor(catalog, "hello");
    expect(finder.description).toContain(namesOf(shop).join(", "));
    expect((await offerFor(catalog, "refund")).finder).toEqual(finder);
    expect(JSON.stringify((await offerFor(await listedCatalog(numbered(500)), "")).finder).length).toBeLessThan(350);
  });

  test("is absent when switched off or nothing is left out, but stays once offered", async () => {
    expect((await offerFor(await listedCatalog(shop, { findTools: false }), "hello")).finder).toBeUndefined();
    expect((await offerFor(await listedCatalog([]), "hello")).finder).toBeUndefined();
    const catalog = await listedCatalog(numbered(1));
    expect((await offerFor(catalog, "t0x")).finder).toBeUndefined();
    expect((await offerFor(catalog, "t0x", { inPlay: new Map([["find_tools", 1]]) })).finder).toBeDefined();
  });

  test.each([
    ["reimburse a customer", ["refund_order"]],
    ["get_weather, apply_coupon", ["get_weather", "apply_coupon"]],
    ["chat", ["live_chat"]],
  ])("finds %s", async (query, names) => {
    const { found, result } = await findTools(await listedCatalog([...shop, listed("live_chat", "Starts one.")]), {
      query,
    });
    expect(found.slice(0, names.length)).toEqual(names);
    expect(result.parts[0].text).toContain(names.join(", "));
  });

  test("says what there is when nothing matches", async () => {
    const { found, result } = await findTools(await listedCatalog(shop), { query: "zebra" });
    expect(found).toEqual([]);
    expect(result).toEqual({
      parts: [{ type: "text", text: expect.stringMatching(/^No tool matches.*refund_order/) }],
    });
  });

  test.each([{}, { query: " " }, { query: 7 }])("refuses %j", async (args) => {
    expect(await findTools(await listedCatalog(shop), args)).toMatchObject({ result: { isError: true }, found: [] });
  });
});
