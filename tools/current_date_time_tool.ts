import { defineTool, parameter } from "toolround";
import { clockIn } from "./lib/zoned-time.ts";

export default defineTool({
  description: "Get the current date, time, weekday and UTC offset in a time zone.",
  examples: ["What time is it in Tokyo?", "What is today's date?", "Which day of the week is it?"],
  parameters: {
    timezone: parameter("An IANA time zone, such as Europe/Paris.", { default: "UTC" }),
  },
  idempotent: true,
  execute: ({ timezone }) => ({ timezone, ...clockIn(timezone)(new Date()) }),
});
