import { Decimal } from "decimal.js";

/** A number, and whether nothing was rounded on the way to it. */
export interface Value {
  number: Decimal;
  exact: boolean;
}

const EXACT_DIGITS = 500;
const TRUSTED_DIGITS = 90;
const SHOWN_DIGITS = 30;

/** Twice the digits of an exact value, so a result that had to be rounded shows it by its length. */
const Long = Decimal.clone({ precision: 2 * EXACT_DIGITS, toExpNeg: -21, toExpPos: EXACT_DIGITS });

/** For roots, logarithms and the like, whose cost grows quickly with the digits. */
export const Short = Decimal.clone({ precision: TRUSTED_DIGITS + 10 });

export const outOfRange = () => new RangeError(`Numbers must lie between 1e-${EXACT_DIGITS} and 1e${EXACT_DIGITS}.`);

export function value(number: Decimal.Value, exact: boolean): Value {
  const long = new Long(number);
  if (long.isNaN()) throw new RangeError("The result is not a real number.");
  if (!long.isFinite() || Math.abs(long.e) >= EXACT_DIGITS) throw outOfRange();
  return { number: long, exact: exact && long.sd() <= EXACT_DIGITS };
}

/** Drops the digits that rounding may have spoilt, so that `floor(1/3 * 3)` is 1. */
export const trusted = ({ number, exact }: Value): Decimal => (exact ? number : number.toSD(TRUSTED_DIGITS));

/** Zero, when the number is only what rounding left of a larger one, as in `sin(pi)`. */
export const withoutNoise = (number: Decimal, source: Decimal): Decimal =>
  number.e < source.e - TRUSTED_DIGITS ? new Long(0) : number;

/** For an operation that depends on every digit before the point. */
export function withAllDigits(x: Value): Decimal {
  if (x.exact || x.number.e < TRUSTED_DIGITS - SHOWN_DIGITS) return trusted(x);
  throw new RangeError("A rounded number is too large for this operation to be right.");
}

export function show(x: Value): { result: string; rounded: boolean } {
  const shown = x.exact ? x.number : x.number.toSD(SHOWN_DIGITS);
  const padded = !x.exact && shown.e >= SHOWN_DIGITS;
  return { result: padded ? shown.toExponential() : shown.toString(), rounded: !shown.eq(trusted(x)) };
}
