import type { Decimal } from "decimal.js";
import { outOfRange, Short, trusted, type Value, value, withAllDigits, withoutNoise } from "./numbers.ts";

const short = (x: Value) => new Short(trusted(x)).toSD();
const one = value(1, true);

export const negate = (x: Value): Value => value(x.number.neg(), x.exact);

export function add(a: Value, b: Value): Value {
  const exact = a.exact && b.exact;
  const sum = a.number.plus(b.number);
  return value(exact ? sum : withoutNoise(sum, a.number), exact);
}

export const multiply = (a: Value, b: Value): Value => value(a.number.times(b.number), a.exact && b.exact);

function divisor(x: Value): Decimal {
  if (x.number.isZero()) throw new RangeError("Division by zero.");
  return x.number;
}

export const divide = (a: Value, b: Value): Value => value(a.number.div(divisor(b)), a.exact && b.exact);

/** Takes the sign of the divisor, as in mathematics and spreadsheets. */
export function modulo(a: Value, b: Value): Value {
  const times = value(withAllDigits(divide(a, b)).floor(), true);
  return add(a, negate(multiply(b, times)));
}

export function power(base: Value, exponent: Value): Value {
  const n = trusted(exponent);
  if (base.number.isZero()) return n.isNeg() ? divide(one, base) : value(n.isZero() ? 1 : 0, true);
  const whole = n.isInt() && n.abs().lte(Number.MAX_SAFE_INTEGER);
  const result = whole ? base.number.pow(n) : short(base).pow(n);
  if (result.isZero()) throw outOfRange();
  return value(result, whole && base.exact && exponent.exact);
}

export function factorial(x: Value): Value {
  const n = trusted(x);
  if (!n.isInt() || n.lt(0)) throw new RangeError("A factorial needs a whole number that is not negative.");
  let product = one;
  // The range of a value ends this loop after some 250 steps.
  for (let i = 2; n.gte(i); i++) product = multiply(product, value(i, true));
  return product;
}

const approximate = (method: "sqrt" | "cbrt" | "asin" | "acos" | "atan") => (x: Value) =>
  value(short(x)[method](), false);

const wave = (method: "sin" | "cos") => (x: Value) => {
  withAllDigits(x);
  const angle = new Short(x.number.toSD(Short.precision + Math.max(0, x.number.e)));
  return value(x.exact ? angle[method]() : withoutNoise(angle[method](), angle), false);
};

function exp(x: Value): Value {
  if (x.number.abs().gt(10_000)) throw outOfRange();
  return value(short(x).exp(), false);
}

function ln(x: Value): Value {
  if (x.number.lte(0)) throw new RangeError("A logarithm needs a number above zero.");
  return value(short(x).ln(), false);
}

function round(x: Value, places = value(0, true)): Value {
  const scale = power(value(10, true), value(trusted(places).trunc(), true));
  return divide(value(withAllDigits(multiply(x, scale)).round(), true), scale);
}

const toWhole = (method: "floor" | "ceil" | "trunc") => (x: Value) => value(withAllDigits(x)[method](), true);
const pi = () => value(Short.acos(-1), false);
const log = (x: Value, base: Value) => divide(ln(x), ln(base));

export const constants = new Map<string, () => Value>([
  ["pi", pi],
  ["π", pi],
  ["e", () => exp(one)],
]);

/** Each with the least and the most arguments that it takes. */
export const functions = new Map<string, [least: number, most: number, run: (...args: Value[]) => Value]>([
  ["abs", [1, 1, (x) => value(x.number.abs(), x.exact)]],
  ["sqrt", [1, 1, approximate("sqrt")]],
  ["cbrt", [1, 1, approximate("cbrt")]],
  ["pow", [2, 2, power]],
  ["exp", [1, 1, exp]],
  ["ln", [1, 1, ln]],
  // The base is required: `log` alone means base 10 to some and base e to others.
  ["log", [2, 2, log]],
  ["log10", [1, 1, (x) => log(x, value(10, true))]],
  ["log2", [1, 1, (x) => log(x, value(2, true))]],
  ["sin", [1, 1, wave("sin")]],
  ["cos", [1, 1, wave("cos")]],
  ["tan", [1, 1, (x) => divide(wave("sin")(x), wave("cos")(x))]],
  ["asin", [1, 1, approximate("asin")]],
  ["acos", [1, 1, approximate("acos")]],
  ["atan", [1, 1, approximate("atan")]],
  ["round", [1, 2, round]],
  ["floor", [1, 1, toWhole("floor")]],
  ["ceil", [1, 1, toWhole("ceil")]],
  ["trunc", [1, 1, toWhole("trunc")]],
  ["mod", [2, 2, modulo]],
  ["factorial", [1, 1, factorial]],
  ["min", [2, Infinity, (...all) => all.reduce((a, b) => (b.number.lt(a.number) ? b : a))]],
  ["max", [2, Infinity, (...all) => all.reduce((a, b) => (b.number.gt(a.number) ? b : a))]],
]);
