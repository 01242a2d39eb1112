import { defineTool, parameter } from "toolround";
import { evaluate } from "./lib/calculator/evaluate.ts";

export default defineTool({
  description:
    "Calculate a math expression in exact decimal arithmetic: add, subtract, multiply, divide, powers and roots.",
  examples: [
    "What is 1234 times 5678?",
    "12 plus 30 minus 7, divided by 5",
    "How much is 15 percent of 80?",
    "Compute the square root of 2",
  ],
  parameters: {
    expression: parameter(
      "Such as (0.1 + 0.2) * 2^10. Has + - * / ^ ! and % (remainder), pi, e, sqrt, cbrt, abs, exp, ln, log10, log2, " +
        "log(x, base), round(x, places), floor, ceil, trunc, min, max, and in radians sin, cos, tan, asin, acos, atan.",
      { maxLength: 1000 },
    ),
  },
  idempotent: true,
  execute: ({ expression }) => evaluate(expression),
});
