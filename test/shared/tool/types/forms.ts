// Checked by the compiler alone: see types.test.ts.
import { defineTool, parameter, type Tool } from "toolround";
import { expectTypeOf } from "vitest";
import * as z from "zod";
import * as mini from "zod/mini";

const description = "A tool.";

export const inferred = defineTool({
  description,
  execute: ({ amount }: { amount: number; note?: string }, { deps }) => {
    expectTypeOf(deps).toEqualTypeOf<undefined>();
    return amount;
  },
  approval: { when: (args) => args.amount > 50 },
});
expectTypeOf(inferred).toEqualTypeOf<Tool<{ amount: number; note?: string }, undefined>>();

defineTool({ description, approval: { when: ({ n }) => n > 1 }, execute: ({ n }: { n: number }) => n });
defineTool({ description, execute: ({ city, unit = "c" }) => city + unit });
defineTool({
  description,
  parameters: { n: parameter("N", { type: "number", required: false }) },
  execute: ({ n = 1 }) => n * 2,
});
defineTool({ description, parameters: z.object({ n: z.number().optional() }), execute: ({ n = 1 }) => n * 2 });
defineTool({ description, execute: () => "nothing to pass" });
defineTool({ description, parameters: {}, execute: (_, { caller }) => caller.id });

defineTool({
  description,
  parameters: { city: parameter("City"), days: parameter("Days", { type: "integer", required: false }) },
  execute: ({ city, days }) => {
    expectTypeOf(city).toEqualTypeOf<string>();
    expectTypeOf(days).toEqualTypeOf<number | undefined>();
  },
});

defineTool({
  description,
  parameters: {
    unit: parameter("Unit", { enum: ["c", "f"], default: "c" }),
    hours: parameter("Hours", { type: "array", items: { type: "integer", minimum: 0 } }),
  },
  execute: ({ unit, hours }) => {
    expectTypeOf(unit).toEqualTypeOf<"c" | "f">();
    expectTypeOf(hours).toEqualTypeOf<number[]>();
  },
});

export const withZod = defineTool({
  description,
  parameters: z.object({ unit: z.enum(["c", "f"]).default("c"), size: z.string().transform(Number) }),
  approval: { when: ({ size }) => size > 1 },
  setup: async (env) => ({ open: Boolean(env.OPEN) }),
  execute: (args, { deps }) => {
    expectTypeOf(args).toEqualTypeOf<{ unit: "c" | "f"; size: number }>();
    expectTypeOf(deps).toEqualTypeOf<{ open: boolean }>();
  },
});

defineTool({
  description,
  parameters: mini.object({ on: mini.boolean() }),
  execute: (args) => expectTypeOf(args).toEqualTypeOf<{ on: boolean }>(),
});

defineTool({
  description,
  parameters: {
    type: "object",
    properties: { tags: { type: "array", items: { enum: ["a", "b"] } }, limit: { type: "integer", default: 5 } },
    required: ["tags"],
    strict: true,
  },
  execute: ({ tags, limit }) => {
    expectTypeOf(tags).toEqualTypeOf<("a" | "b")[]>();
    expectTypeOf(limit).toEqualTypeOf<number | undefined>();
  },
});

defineTool({
  description,
  parameters: { toJSONSchema: () => ({ type: "object", properties: { id: { type: "string" } } }) as const },
  execute: ({ id }) => expectTypeOf(id).toEqualTypeOf<string | undefined>(),
});

defineTool({
  description,
  parameters: z.object({ count: z.number() }),
  // @ts-expect-error The signature contradicts the schema.
  execute: ({ count }: { count: string }) => count,
});

// @ts-expect-error A tool needs a description.
defineTool({ execute: () => 1 });

export const mixed: Tool[] = [inferred, withZod];
