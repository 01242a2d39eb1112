import { Decimal } from "decimal.js";

/** A number, and how far rounding may have taken it from the truth. */
export interface Value {
  number: Decimal;
  error: Decimal;
}

export const EXACT_DIGITS = 500;
const SHOWN_DIGITS = 30;
/** The margin between an estimated error and the last digit that is believed. */
const SPARE_DIGITS = 5;

/** Twice the digits of an exact value, so a result that had to be rounded shows it by its length. */
const Long = Decimal.clone({
  precision: 2 * EXACT_DIGITS,
  modulo: Decimal.ROUND_FLOOR,
  toExpNeg: -21,
  toExpPos: EXACT_DIGITS,
});

/** For roots, logarithms and the like, whose cost grows quickly with the digits. */
const Short = Decimal.clone({ precision: 70 });

export const outOfRange = () => new RangeError(`Numbers must lie between 1e-${EXACT_DIGITS} and 1e${EXACT_DIGITS}.`);

const lastDigit = (number: Decimal, digits: number) =>
  number
    .abs()
    .toSD(2)
    .times(`1e${1 - digits}`);

export function value(given: Decimal.Value, error: Decimal.Value = 0): Value {
  const number = new Long(given);
  if (number.isNaN()) throw new RangeError("The result is not a real number.");
  const tooSmall = number.e <= -EXACT_DIGITS && new Long(error).isZero();
  if (!number.isFinite() || number.e >= EXACT_DIGITS || tooSmall) throw outOfRange();
  const rounding = number.sd() > EXACT_DIGITS ? lastDigit(number, EXACT_DIGITS) : 0;
  return { number: number.toSD(EXACT_DIGITS), error: new Long(error).plus(rounding).toSD(2) };
}

/** Drops the digits that rounding may have spoilt, so that `floor(1/3 * 3)` is 1 and `sin(pi)` is 0. */
export const trusted = ({ number, error }: Value): Decimal =>
  error.isZero() ? number : number.toNearest(`1e${error.e + SPARE_DIGITS}`);

const lost = () => new RangeError("Rounding has lost too many digits for the result to be right.");

/** For an operation that depends on where the point is. */
export function settled(x: Value): Decimal {
  if (x.error.gt(`1e-${SHOWN_DIGITS}`)) throw lost();
  return trusted(x);
}

/** Works out a function to `Short`'s precision, and tries how far the error of each argument moves the result. */
export function approximate(run: (...numbers: Decimal[]) => Decimal, ...args: Value[]): Value {
  const numbers = args.map((x) => new Short(trusted(x)).toSD());
  const { number } = value(run(...numbers));
  let error = lastDigit(number, Short.precision);
  for (const [index, x] of args.entries()) {
    const used = new Long(numbers[index] ?? 0);
    const doubt = x.number.minus(used).abs().plus(x.error);
    if (doubt.isZero()) continue;
    const step = doubt.plus(lastDigit(used, Short.precision)).toSD(2);
    const moved = (by: Decimal) => number.minus(run(...numbers.with(index, new Short(used.plus(by))))).abs();
    const upwards = moved(step);
    // At the edge of a function's domain, as in asin(1), only one side has a value.
    const change = upwards.isNaN() ? moved(step.neg()) : upwards;
    if (!change.isFinite()) throw lost();
    error = error.plus(change);
  }
  return value(number, error);
}

export function show(x: Value): { result: string; rounded: boolean } {
  if (x.error.isZero()) return { result: x.number.toString(), rounded: false };
  const digits = x.number.e - x.error.e - SPARE_DIGITS;
  const number = digits < SHOWN_DIGITS ? settled(x) : trusted(x);
  const shown = number.toSD(SHOWN_DIGITS);
  return {
    result: shown.e >= SHOWN_DIGITS ? shown.toExponential() : shown.toString(),
    rounded: !shown.eq(number) || digits < SHOWN_DIGITS || number.isZero(),
  };
}
