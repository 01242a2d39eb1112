import * as fc from "fast-check";
import { expect, test } from "vitest";
import calculator from "../../tools/calculator.ts";
import { runTool } from "./support/run-tool.ts";

const calculate = (expression) => runTool(calculator, { expression });

test.each([
  ["0.1 + 0.2", "0.3"],
  ["2 + 3 * 4", "14"],
  ["10 - 4 - 3", "3"],
  ["-2^2", "-4"],
  ["(-2)^2", "4"],
  ["2^3^2", "512"],
  ["2 ** -2", "0.25"],
  ["6 × 7 ÷ 2 − 1", "20"],
  ["2^200", String(2n ** 200n)],
  ["2^1000 % 7", "2"],
  ["-7 % 3", "2"],
  ["5.5 % 2", "1.5"],
  ["1e100 + 1 - 1e100", "1"],
  ["25!", "15511210043330985984000000"],
  ["1/3 * 3", "1"],
  ["floor(1/3 * 3)", "1"],
  ["round(1.005, 2)", "1.01"],
  ["round(-2.5)", "-3"],
  ["round(1250, -2)", "1300"],
  ["(-1)^(2^300 + 1)", "-1"],
  ["sin(pi/6)", "0.5"],
  ["tan(pi/4)", "1"],
  ["log(8, 2)", "3"],
  ["ceil(log10(1000))", "3"],
  ["ln(e)", "1"],
  ["27^(1/3)", "3"],
  ["cbrt(-8)", "-2"],
  ["max(1, 200, 3)", "200"],
  ["0 * -1", "0"],
  ["1/3 + 1e-95 - 1/3", "1e-95"],
  ["(-2)^(1/3 * 3)", "-2"],
])("%s is %s", async (expression, result) => {
  expect(await calculate(expression)).toEqual({ result, rounded: false });
});

test.each([
  ["1 % (1/3)", "0"],
  ["sqrt(2)^2 - 2", "0"],
  ["sin(pi)", "0"],
  ["cos(pi/2)", "0"],
  ["asin(sqrt(2)^2/2) * 2 / pi", "1"],
  ["2/3", "0.666666666666666666666666666667"],
  ["(1e100 + 1/3) - 1e100", "0.333333333333333333333333333333"],
  ["sqrt(2)", "1.41421356237309504880168872421"],
  ["sin(1e22)", "-0.852200849767188801772705893753"],
  ["1e40 / 3", "3.33333333333333333333333333333e+39"],
])("%s is rounded, and says so", async (expression, result) => {
  expect(await calculate(expression)).toEqual({ result, rounded: true });
});

test.each([
  ["1/0", /by zero/],
  ["0^-1", /by zero/],
  ["tan(pi/2)", /by zero/],
  ["sqrt(-1)", /not a real/],
  ["ln(0)", /above zero/],
  ["9^9^9^9", /must lie/],
  ["0.5^1e15", /must lie/],
  ["1e9!", /must lie/],
  ["exp(1e400)", /must lie/],
  ["1e-99999999999999999", /must lie/],
  ["sqrt(1e200 + 1) - 1e100", /lost too many/],
  ["sqrt(2e200) % 7", /lost too many/],
  ["(1 + 1e-120)^1e120", /lost too many/],
  ["max(1,000, 5)", /without commas/],
  ["1,5 + 2", /an operator/],
  ["200 * 15% + 3", /percentage/],
  ["log(100)", /at least 2/],
  ["5!!", /an operator/],
  ["2 3", /an operator/],
  ["(1 + 2", /"\)"/],
  ["", /a number/],
  ["constructor(1)", /Unknown name/],
])("refuses %j", async (expression, cause) => {
  await expect(calculate(expression)).rejects.toThrow(cause);
});

test("agrees with integer arithmetic", async () => {
  const big = fc.bigInt({ min: 1n, max: 10n ** 60n });
  const property = fc.asyncProperty(big, big, big, async (a, b, c) => {
    expect((await calculate(`${a} * ${b} - ${a} % ${c}`)).result).toBe(String(a * b - (a % c)));
  });
  await fc.assert(property, { seed: 1 });
});
