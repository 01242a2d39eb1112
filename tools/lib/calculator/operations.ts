import { approximate, EXACT_DIGITS, outOfRange, settled, trusted, type Value, value } from "./numbers.ts";

const one = value(1);

export const negate = (x: Value): Value => value(x.number.neg(), x.error);

export const add = (a: Value, b: Value): Value => value(a.number.plus(b.number), a.error.plus(b.error));

export function multiply(a: Value, b: Value): Value {
  const error = a.error.times(b.number.abs().plus(b.error)).plus(b.error.times(a.number.abs()));
  return value(a.number.times(b.number), error);
}

function divisor(x: Value) {
  if (trusted(x).isZero()) throw new RangeError("Division by zero.");
  return x.number;
}

export function divide(a: Value, b: Value): Value {
  const quotient = a.number.div(divisor(b));
  return value(quotient, a.error.plus(b.error.times(quotient.abs())).div(b.number.abs().toSD(2)));
}

/** Takes the sign of the divisor, as in mathematics and spreadsheets. */
export function modulo(a: Value, b: Value): Value {
  if (a.error.isZero() && b.error.isZero()) return value(a.number.mod(divisor(b)));
  return add(a, negate(multiply(b, value(settled(divide(a, b)).floor()))));
}

export function power(base: Value, exponent: Value): Value {
  const [x, n] = [trusted(base), trusted(exponent)];
  if (x.isZero() && n.lt(0)) return divide(one, base);
  const whole = n.isInt() && exponent.error.lt(1e-30);
  if (whole && x.lt(0)) return multiply(value(n.mod(2).isZero() ? 1 : -1), power(negate(base), exponent));
  const short =
    whole &&
    base.error.isZero() &&
    n
      .abs()
      .times(x.sd())
      .lte(4 * EXACT_DIGITS);
  const result = short ? value(x.pow(n)) : approximate((a, b) => a.pow(b), base, whole ? value(n) : exponent);
  if (result.number.isZero() && !x.isZero()) throw outOfRange();
  return result;
}

export function factorial(x: Value): Value {
  const n = settled(x);
  if (!n.isInt() || n.lt(0)) throw new RangeError("A factorial needs a whole number that is not negative.");
  let product = one;
  // The range of a value ends this loop after some 250 steps.
  for (let i = 2; n.gte(i); i++) product = value(product.number.times(i));
  return product;
}

const method = (name: "sqrt" | "cbrt" | "sin" | "cos" | "asin" | "acos" | "atan") => (x: Value) =>
  approximate((number) => number[name](), x);

function exp(x: Value): Value {
  if (x.number.abs().gt(10_000)) throw outOfRange();
  return approximate((number) => number.exp(), x);
}

function ln(x: Value): Value {
  if (trusted(x).lte(0)) throw new RangeError("A logarithm needs a number above zero.");
  return approximate((number) => number.ln(), x);
}

function round(x: Value, places = value(0)): Value {
  const scale = power(value(10), value(settled(places).trunc()));
  return divide(value(settled(multiply(x, scale)).round()), scale);
}

const toWhole = (name: "floor" | "ceil" | "trunc") => (x: Value) => value(settled(x)[name]());
const pi = () => method("acos")(value(-1));
const log = (x: Value, base: Value) => divide(ln(x), ln(base));

export const constants = new Map<string, () => Value>([
  ["pi", pi],
  ["π", pi],
  ["e", () => exp(one)],
]);

/** Each with the least and the most arguments that it takes. */
export const functions = new Map<string, [least: number, most: number, run: (...args: Value[]) => Value]>([
  ["abs", [1, 1, (x) => value(x.number.abs(), x.error)]],
  ["sqrt", [1, 1, method("sqrt")]],
  ["cbrt", [1, 1, method("cbrt")]],
  ["pow", [2, 2, power]],
  ["exp", [1, 1, exp]],
  ["ln", [1, 1, ln]],
  // The base is required: `log` alone means base 10 to some and base e to others.
  ["log", [2, 2, log]],
  ["log10", [1, 1, (x) => log(x, value(10))]],
  ["log2", [1, 1, (x) => log(x, value(2))]],
  ["sin", [1, 1, method("sin")]],
  ["cos", [1, 1, method("cos")]],
  ["tan", [1, 1, (x) => divide(method("sin")(x), method("cos")(x))]],
  ["asin", [1, 1, method("asin")]],
  ["acos", [1, 1, method("acos")]],
  ["atan", [1, 1, method("atan")]],
  ["round", [1, 2, round]],
  ["floor", [1, 1, toWhole("floor")]],
  ["ceil", [1, 1, toWhole("ceil")]],
  ["trunc", [1, 1, toWhole("trunc")]],
  ["mod", [2, 2, modulo]],
  ["factorial", [1, 1, factorial]],
  ["min", [2, Infinity, (...all) => all.reduce((a, b) => (b.number.lt(a.number) ? b : a))]],
  ["max", [2, Infinity, (...all) => all.reduce((a, b) => (b.number.gt(a.number) ? b : a))]],
]);
