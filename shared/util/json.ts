export type Json = string | number | boolean | null | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

/** A JSON Schema document. */
export type JsonSchema = Record<string, unknown>;

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Whether two JSON values are equal, whatever the order of their keys. */
export function sameJson(a: unknown, b: unknown): boolean {
  if (Array.isArray(a) && Array.isArray(b)) return a.length === b.length && a.every((item, i) => sameJson(item, b[i]));
  if (!isRecord(a) || !isRecord(b)) return a === b;
  const keys = Object.keys(a);
  return (
    keys.length === Object.keys(b).length && keys.every((key) => Object.hasOwn(b, key) && sameJson(a[key], b[key]))
  );
}

/** Whether a value nests deeper than `levels`. It stops at that depth, so no input can overflow the stack. */
export function nestsDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  return levels === 0 || Object.values(value).some((child) => nestsDeeperThan(child, levels - 1));
}

/** Lays `over` on `base`. Objects merge key by key; anything else replaces. Neither input changes. */
export function deepMerge<T extends object>(base: T, over: object | undefined): T {
  const laid = Object.entries(over ?? {}).flatMap(([key, value]) => {
    const below = own(base as Record<string, unknown>, key);
    return value === undefined ? [] : [[key, isRecord(below) && isRecord(value) ? deepMerge(below, value) : value]];
  });
  return { ...base, ...Object.fromEntries(laid) };
}

/** Looks up a name that came from outside, where `constructor` or `__proto__` must find nothing. */
export function own<T>(record: Readonly<Record<string, T>> | undefined, name: string): T | undefined {
  return record && Object.hasOwn(record, name) ? record[name] : undefined;
}

/** The input with the fields that validation added to it, such as defaults, and none of its other changes. */
export function withDefaults<Input extends Json>(input: Input, validated: unknown): Input {
  if (Array.isArray(input) && Array.isArray(validated) && input.length === validated.length)
    return input.map((item, i) => withDefaults(item, validated[i])) as Input;
  if (!isRecord(input) || !isRecord(validated)) return input;
  const given = Object.entries(input).map(([key, value]) => [key, withDefaults(value as Json, own(validated, key))]);
  const added = Object.entries(validated).filter(([key, value]) => !Object.hasOwn(input, key) && isJson(value));
  return Object.fromEntries([...given, ...added]);
}

function isJson(value: unknown): boolean {
  if (typeof value !== "object")
    return typeof value === "string" || typeof value === "boolean" || Number.isFinite(value);
  return (
    value === null || ((Array.isArray(value) || value.constructor === Object) && Object.values(value).every(isJson))
  );
}
