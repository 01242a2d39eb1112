import * as z from "zod";
import { toMilliseconds } from "../../shared/util/duration.ts";
import { messageOf } from "../../shared/util/errors.ts";
import { isRecord } from "../../shared/util/json.ts";
import { suggest } from "./suggest.ts";

// Building blocks for checking what users write, since nothing obliges them to run the type checker.

/** An object with the keys of `Type` and no others. The compiler notices when `Type` gains a key. */
export const shapeOf = <Type>(fields: Record<keyof Type, z.ZodType>) =>
  z.strictObject(fields as Record<string, z.ZodType>, {
    error: (issue) =>
      issue.code === "unrecognized_keys"
        ? issue.keys.map((key) => `Unknown key "${key}". ${suggest(key, Object.keys(fields))}`).join(" ")
        : undefined,
  });

export const text = z.string().regex(/\S/, "Must not be blank");
export const texts = z.array(text);
export const flag = z.boolean();
export const data = z.record(z.string(), z.unknown());
export const callable = z.custom((value) => typeof value === "function", "Expected a function");
export const webUrl = z.url({ protocol: /^https?$/, error: "Expected a URL that starts with https:// or http://" });

/** What one of the package's helpers makes. */
export const madeBy = (helpers: string) =>
  z.custom((value) => isRecord(value) || typeof value === "function", `Expected what ${helpers} returns`);

/** Passes whatever the function does not throw on. */
export const acceptedBy = <Value>(check: (value: Value) => unknown) =>
  z.unknown().superRefine((value, context) => {
    try {
      check(value as Value);
    } catch (error) {
      context.addIssue(messageOf(error));
    }
  });

export const duration = acceptedBy(toMilliseconds);

export function problemsIn(shape: z.ZodType, value: unknown): string[] {
  return (shape.safeParse(value).error?.issues ?? []).flatMap((issue) => describe(issue, []));
}

function describe(issue: z.core.$ZodIssue, outer: PropertyKey[]): string[] {
  const path = [...outer, ...issue.path];
  // Of a union's branches, the one of the right type has something useful to say.
  const fits = ({ code, path }: z.core.$ZodIssue) => path.length > 0 || code === "unrecognized_keys";
  const branch =
    issue.code === "invalid_union" && (issue.errors.find((issues) => issues.some(fits)) ?? issue.errors[0]);
  if (branch) return branch.flatMap((inner) => describe(inner, path));
  return [path.length > 0 ? `${path.join(".")}: ${issue.message}` : issue.message];
}
