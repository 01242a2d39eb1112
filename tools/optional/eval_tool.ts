import { defineTool, parameter } from "toolround";
import { runSandboxed } from "../lib/sandbox.ts";

export default defineTool({
  description:
    "Run JavaScript code in a sandbox with no network, files, timers or imports. " +
    "Gives the value of the last expression, and what console.log printed.",
  examples: [
    "Run this JavaScript snippet",
    "Write a script to sort and group this data",
    "Test this regular expression",
  ],
  parameters: { code: parameter("The script. Nothing is kept between calls.", { maxLength: 200_000 }) },
  approval: true,
  idempotent: true,
  execute: ({ code }) => runSandboxed(code),
});
