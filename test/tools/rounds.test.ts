import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { deploy, platforms } from "./support/deployment.ts";
import { services } from "./support/services.ts";
import { serveRoutes } from "./support/web.ts";

describe.each(platforms)("the default tools on %s", (platform) => {
  let app: Awaited<ReturnType<typeof deploy>>;
  let web: Awaited<ReturnType<typeof serveRoutes>>;
  const result = async (name, args, options = {}) => (await app.call(name, args, options)).result;

  beforeAll(async () => {
    web = await serveRoutes(services);
    const env = { DNS_OVER_HTTPS_URL: `${web.url}/dns-query`, OPEN_METEO_URL: web.url };
    app = await deploy(platform, { env, require: ["toolround/tools"] });
  });
  afterAll(() => Promise.all([app?.stop(), web.close()]));

  test("leave out the optional ones, and those that lack a binding", async () => {
    const { offered } = await app.call("calculator", { expression: "1" });
    expect(offered.filter((name) => !name.endsWith("_robot")).sort()).toEqual([
      "calculator",
      "clipboard_tool",
      "cron_tool",
      "current_date_time_tool",
      "disk_tool",
      "dns_tool",
      "system_info_tool",
      "weather_tool",
      "word_count",
    ]);
  });

  test.each([
    ["calculator", { expression: "0.1 + 0.2" }, { result: "0.3" }],
    ["current_date_time_tool", { timezone: "Asia/Kolkata" }, { offset: "+05:30" }],
    ["word_count", { text: "我喜欢北京。ฉันรักแมว" }, { words: 6, sentences: 2 }],
    [
      "cron_tool",
      { expression: "30 2 * * *", timezone: "Europe/Paris", after: "2027-03-27T12:00:00Z", count: 1 },
      { next: ["2027-03-28T03:00:00+02:00"] },
    ],
    ["dns_tool", { name: "www.shop.test" }, { records: [{ value: "93.184.215.14", ttl: 300 }] }],
    ["dns_tool", { name: "shop.test", type: "MX" }, { records: [{ value: "mail.shop.test.", priority: 10 }] }],
    ["dns_tool", { name: "shop.test", type: "TXT" }, { records: [{ value: 'v=spf1 -all "café"' }] }],
    ["dns_tool", { name: "Bücher.test", type: "AAAA" }, { records: [{ value: "2606:4700::1" }] }],
    ["dns_tool", { name: "93.184.215.14" }, { records: [{ value: "shop.test." }] }],
    ["dns_tool", { name: "2606:4700::1" }, { records: [{ value: "six.shop.test." }] }],
    ["dns_tool", { name: "missing.test" }, { exists: false, records: [] }],
  ])("%s answers %j unasked", async (name, args, expected) => {
    expect(await app.call(name, args)).toMatchObject({ asked: false, result: expected });
  });

  test("dns_tool does not take a failed look-up for an empty one", async () => {
    expect(await result("dns_tool", { name: "broken.test" })).toMatch("DNS status 2");
  });

  test("weather_tool names the place that it chose, and invents nothing", async () => {
    expect(await result("weather_tool", { place: "Paris", days: 1, units: "imperial" })).toMatchObject({
      place: "Paris, Île-de-France, France",
      otherMatches: ["Paris, Texas, United States"],
      current: { condition: "light rain", temperature_2m: 7.5, precipitation: null },
      forecast: [{ date: "2027-01-01", temperature_2m_max: 9 }],
      units: { temperature_2m: "°F" },
    });
    expect(web.seen.at(-1).query).toMatchObject({ latitude: "48.85", longitude: "2.35", timezone: "auto" });
    expect(await result("weather_tool", { place: "Nowhere" })).toMatch("knows no place");
  });

  test("system_info_tool gives only the figures that are real", async () => {
    const info = await result("system_info_tool", {});
    if (platform === "cloudflare")
      expect(info).toEqual({ runtime: "workerd", platform, notExposed: expect.any(Array) });
    else
      expect(info).toMatchObject({
        platform,
        cpu: { architecture: process.arch },
        disk: { totalBytes: expect.any(Number) },
      });
  });

  test("clipboard_tool lasts across conversations, for its user alone, and asks before it loses text", async () => {
    const clipboard = (args, options = {}) => app.call("clipboard_tool", args, { user: "ann", ...options });
    expect(await clipboard({ action: "write", text: "one" })).toMatchObject({ asked: false, result: { copied: true } });
    expect((await clipboard({ action: "read" }, { user: "bob" })).result).toEqual({ text: null });
    expect((await clipboard({ action: "write", text: "two" })).result).toMatch("holds other text");
    expect((await clipboard({ action: "write", text: "two", overwrite: true }, { decision: "deny" })).asked).toBe(true);
    expect((await clipboard({ action: "read" })).result).toEqual({ text: "one" });
    expect((await clipboard({ action: "clear" })).asked).toBe(true);
    expect((await clipboard({ action: "read" })).result).toEqual({ text: null });
  });

  describe("disk_tool", () => {
    const diskOf =
      (user) =>
      (action, path, more = {}, decision = "approve") =>
        app.call("disk_tool", { action, path, ...more }, { user, decision });
    const paths = async (disk) => (await disk("list", "")).result.files.map(({ path }) => path);

    test("writes a new file unasked, and changes one only with approval", async () => {
      const disk = diskOf("writer");
      expect(await disk("write", "/notes//café.txt", { text: "a $& b b" })).toMatchObject({
        asked: false,
        result: { written: "notes/café.txt" },
      });
      expect((await disk("write", "notes/cafe\u0301.txt", { text: "lost" })).result).toMatch("exists already");
      expect((await disk("write", "notes/café.txt", { text: "lost", overwrite: true }, "deny")).asked).toBe(true);
      expect((await disk("delete", "notes", {}, "deny")).asked).toBe(true);
      expect((await disk("replace", "notes/café.txt", { old_text: "b", text: "c" })).result).toMatch("occurs 2 times");
      expect((await disk("replace", "notes/café.txt", { old_text: "a", text: "$&" })).asked).toBe(true);
      expect((await disk("read", "notes/café.txt")).result.text).toBe("$& $& b b");
    });

    test("lets one of two simultaneous writes win", async () => {
      const calls = ["a", "b"].map((text) => ({
        name: "disk_tool",
        arguments: { action: "write", path: "race", text },
      }));
      const { texts } = await app.turn(calls, { user: "racer" });
      expect(texts.filter((text) => text.includes("exists already"))).toHaveLength(1);
    });

    test("moves and deletes folders, and nothing beside them", async () => {
      const disk = diskOf("mover");
      for (const path of ["a/1", "a/sub/2", "ab"]) await disk("write", path, { text: path });
      await disk("create_folder", "a/empty");
      expect((await disk("move", "a/1", { destination: "ab" })).result).toMatch("exists already");
      expect((await disk("move", "a", { destination: "a/sub/in" })).result).toMatch("into itself");
      expect(await disk("move", "a", { destination: "c" })).toMatchObject({ asked: true, result: { moved: 3 } });
      expect(await paths(disk)).toEqual(["ab", "c/1", "c/empty/", "c/sub/2"]);
      expect((await disk("delete", "/")).result).toMatch("top folder");
      expect((await disk("delete", "c")).result).toEqual({ deleted: 3 });
      expect(await paths(disk)).toEqual(["ab"]);
    });

    test("keeps users apart", async () => {
      await diskOf("ann")("write", "x/secret", { text: "mine" });
      for (const user of ["an", "ann/x"]) expect(await paths(diskOf(user))).toEqual([]);
      expect((await diskOf("bob")("read", "../ann/x/secret")).result).toMatch('cannot hold ".."');
    });
  });
});
