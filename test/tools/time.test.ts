import { afterEach, describe, expect, test, vi } from "vitest";
import cron from "../../tools/cron_tool.ts";
import now from "../../tools/current_date_time_tool.ts";
import { runTool } from "./support/run-tool.ts";

describe("current_date_time_tool", () => {
  afterEach(() => vi.useRealTimers());

  test.each([
    [{}, "2027-07-01T20:00:00+00:00", "Thursday"],
    [{ timezone: "Asia/Kathmandu" }, "2027-07-02T01:45:00+05:45", "Friday"],
    [{ timezone: "America/St_Johns" }, "2027-07-01T17:30:00-02:30", "Thursday"],
  ])("tells the time for %j", async (args, iso, weekday) => {
    vi.setSystemTime("2027-07-01T20:00:00Z");
    expect(await runTool(now, args)).toMatchObject({ iso, weekday, date: iso.slice(0, 10), offset: iso.slice(19) });
  });

  test.each(["Mars/Olympus", "BST"])("refuses the zone %s", async (timezone) => {
    await expect(runTool(now, { timezone })).rejects.toThrow(/IANA/);
  });
});

describe("cron_tool", () => {
  const run = (expression, after = "2027-01-01T12:00:00Z") =>
    runTool(cron, { expression, after, timezone: "America/New_York", count: 3 });

  test.each([
    ["either day field is enough", "0 0 13 * 5", ["2027-01-08", "2027-01-13", "2027-01-15"]],
    ["a full range is no star", "0 0 1-31 * 1", ["2027-01-02", "2027-01-03", "2027-01-04"]],
    ["after a star, both must match", "0 0 */2 * MON", ["2027-01-11", "2027-01-25", "2027-02-01"]],
    ["7 is Sunday", "0 0 * * 7", ["2027-01-03", "2027-01-10", "2027-01-17"]],
    ["leap days", "0 0 29 feb *", ["2028-02-29", "2032-02-29", "2036-02-29"]],
    ["nicknames", " @monthly ", ["2027-02-01", "2027-03-01", "2027-04-01"]],
    ["a day that never comes", "0 0 30 2 *", []],
  ])("%s", async (_, expression, days) => {
    expect((await run(expression)).next.map((time) => time.slice(0, 10))).toEqual(days);
  });

  test.each([
    [
      "a skipped time runs at the change",
      "30 2 * * *",
      "2027-03-13T00:00:00Z",
      ["03-13T02:30:00-05:00", "03-14T03:00:00-04:00", "03-15T02:30:00-04:00"],
    ],
    [
      "a repeated time runs once",
      "30 1 * * *",
      "2027-11-06T00:00:00Z",
      ["11-06T01:30:00-04:00", "11-07T01:30:00-04:00", "11-08T01:30:00-05:00"],
    ],
    [
      "an hourly job runs in both hours",
      "0 * * * *",
      "2027-11-07T04:30:00Z",
      ["11-07T01:00:00-04:00", "11-07T01:00:00-05:00", "11-07T02:00:00-05:00"],
    ],
  ])("daylight saving: %s", async (_, expression, after, times) => {
    expect((await run(expression, after)).next.map((time) => time.slice(5))).toEqual(times);
  });

  test("explains in words", async () => {
    expect((await run("0 9 * * 1-5")).explanation).toBe("At 09:00, Monday through Friday");
    expect((await run("0 0 13 * 5")).explanation).toMatch(/either/);
    expect((await run("0 0 */2 * 1")).explanation).toMatch(/only on Monday/);
  });

  test.each(["60 * * * *", "* * * *", "0 0 9 * * *", "*/0 * * * *", "0 0 L * *", "0 0 * * 8", "2030-01-01T00:00:00"])(
    "finds %s invalid",
    async (expression) => {
      expect(await run(expression)).toEqual({ valid: false, reason: expect.any(String) });
    },
  );

  test("does not guess the zone of a start time", async () => {
    await expect(run("@daily", "2027-01-01T12:00")).rejects.toThrow(/offset/);
  });
});
