import { outOfRange, show, type Value, value } from "./numbers.ts";
import { add, constants, divide, factorial, functions, modulo, multiply, negate, power } from "./operations.ts";

const TOKEN = /(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?|\p{L}[\p{L}\d]*|\*\*|\S/gu;

/** Works out an expression as it reads it. Powers bind tighter than a sign, so `-2^2` is -4. */
export function evaluate(expression: string): { result: string; rounded: boolean } {
  // Inside a function, 1,000 could as well be two arguments.
  const grouped = /(?<![\d.])\d{1,3}(,\d{3})+(?!\d)/.exec(expression);
  if (grouped)
    throw new SyntaxError(`Write ${grouped[0]} without commas, or put a space after a comma between arguments.`);

  const tokens: string[] = expression.toLowerCase().match(TOKEN) ?? [];
  let position = 0;

  const take = (...wanted: string[]) => wanted.includes(tokens[position] ?? "") && ++position > 0;

  function fail(wanted: string): never {
    const found = tokens[position];
    throw new SyntaxError(`Expected ${wanted}, but found ${found ? `"${found}"` : "the end"}.`);
  }

  function sum(): Value {
    for (let left = product(); ; ) {
      if (take("+")) left = add(left, product());
      else if (take("-", "−")) left = add(left, negate(product()));
      else return left;
    }
  }

  function product(): Value {
    for (let left = signed(); ; ) {
      if (take("*", "×")) left = multiply(left, signed());
      else if (take("/", "÷")) left = divide(left, signed());
      else if (take("%")) left = modulo(left, unsigned());
      else return left;
    }
  }

  // Whoever writes `200 * 15% + 3` means a percentage, and must not get the remainder by +3.
  function unsigned(): Value {
    if (/^[\d.(\p{L}]/u.test(tokens[position] ?? "")) return signed();
    throw new SyntaxError("% is the remainder, as in 7 % 3 or 7 % (-3). Write a percentage as 15/100.");
  }

  function signed(): Value {
    if (take("-", "−")) return negate(signed());
    if (take("+")) return signed();
    const operand = atom();
    const base = take("!") ? factorial(operand) : operand;
    return take("^", "**") ? power(base, signed()) : base;
  }

  function atom(): Value {
    if (take("(")) return closed(sum());
    const token = tokens[position] ?? "";
    if (!/^(\.?\d|\p{L})/u.test(token)) fail("a number");
    position++;
    if (/^\p{L}/u.test(token)) return constants.get(token)?.() ?? call(token);
    if (/e[+-]?\d{5}/.test(token)) throw outOfRange();
    return value(token);
  }

  function call(name: string): Value {
    const known = functions.get(name);
    if (!known)
      throw new SyntaxError(`Unknown name "${name}". Use ${[...constants.keys(), ...functions.keys()].join(", ")}.`);
    if (!take("(")) fail(`"(" after ${name}`);
    const args = [sum()];
    while (take(",")) args.push(sum());
    const [least, most, run] = closed(known);
    if (args.length < least) throw new SyntaxError(`${name} takes at least ${least} arguments.`);
    if (args.length > most) throw new SyntaxError(`${name} takes at most ${most}, not ${args.length} arguments.`);
    return run(...args);
  }

  const closed = <T>(inside: T): T => (take(")") ? inside : fail('")"'));

  const result = sum();
  if (position < tokens.length) fail("an operator");
  return show(result);
}
