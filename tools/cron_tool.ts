import { Cron } from "croner";
import cronstrue from "cronstrue";
import { defineTool, parameter } from "toolround";
import { clockIn } from "./lib/zoned-time.ts";

const NICKNAMES = /^@(yearly|annually|monthly|weekly|daily|midnight|hourly)$/i;
const NAMES = /jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|sun|mon|tue|wed|thu|fri|sat/gi;

export default defineTool({
  description: "Validate a cron expression, explain its schedule in words, and list the next times that it runs.",
  examples: ["What does 0 9 * * 1-5 mean?", "When does this crontab job run next?", "Is this cron schedule valid?"],
  parameters: {
    expression: parameter(
      "Minute, hour, day of month, month and weekday (0 is Sunday), or a nickname such as @daily.",
      { maxLength: 500 },
    ),
    timezone: parameter("An IANA time zone.", { default: "UTC" }),
    count: parameter("How many times to list.", { type: "integer", default: 5, minimum: 1, maximum: 100 }),
    after: parameter("List times after this one, such as 2030-01-31T09:00:00Z. Defaults to now.", { required: false }),
  },
  idempotent: true,
  execute({ expression, timezone, count, after }) {
    const clock = clockIn(timezone);
    const start = after === undefined ? new Date() : momentOf(after);
    try {
      const { cron, explanation } = parse(expression.trim(), timezone);
      return { valid: true, explanation, timezone, next: cron.nextRuns(count, start).map((run) => clock(run).iso) };
    } catch (error) {
      return { valid: false, reason: error instanceof Error ? error.message : String(error) };
    }
  },
});

function parse(expression: string, timezone: string) {
  const fields = expression.split(/\s+/);
  const standard = fields.length === 5 && /^[\d\s*,/-]+$/.test(expression.replace(NAMES, "0"));
  if (!standard && !NICKNAMES.test(expression)) {
    throw new Error(
      "Standard cron has five fields of numbers, names and * , - /. It has no seconds, years, ?, L, W or #.",
    );
  }
  // Cron runs when either day field matches, unless one starts with a star (even */2): then both must.
  const [, , day = "*", , weekday = "*"] = fields;
  const both = day.startsWith("*") || weekday.startsWith("*");
  const cron = new Cron(expression, { timezone, domAndDow: both });
  const words = cronstrue.toString(expression.toLowerCase(), { use24HourTimeFormat: true, logicalAndDayFields: both });
  return { cron, explanation: both ? words : `${words} (a day that matches either one is enough)` };
}

function momentOf(text: string): Date {
  const moment = new Date(text);
  if (/T.*(Z|[+-]\d\d:\d\d)$/.test(text) && !Number.isNaN(moment.getTime())) return moment;
  throw new Error('"after" needs a date, a time and an offset, such as 2030-01-31T09:00:00+01:00.');
}
