import { defineTool } from "toolround";
import * as z from "zod";

/** A tool that is not safe to repeat, and remembers each time it starts. */
export function refundTool(fields = {}) {
  const runs = [];
  const tool = defineTool({
    description: "Refund an order.",
    parameters: z.object({ order: z.string(), amount: z.number().positive().default(10) }),
    execute: (args, { idempotencyKey }) => {
      runs.push({ ...args, idempotencyKey });
      return `Refunded ${args.order}.`;
    },
    ...fields,
  });
  return { tool, runs };
}

export const plainTool = (execute, fields = {}) =>
  defineTool({ description: "A tool.", parameters: {}, execute, ...fields });

/** Lets a test stop a tool or a model at a known place. */
export function checkpoint() {
  const [arrival, release] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
  return {
    reached: arrival.promise,
    open: () => release.resolve(),
    pass() {
      arrival.resolve();
      return release.promise;
    },
  };
}

export const said = (view) => view.messages.map(({ role, text }) => `${role}: ${text}`);
