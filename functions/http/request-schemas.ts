import * as z from "zod/mini";
import { longestRemark } from "../../shared/approval/decide.ts";
import { maxFiles } from "../../shared/conversation/admission.ts";
import { termsOf } from "../../shared/selection/lists.ts";
import type { JsonObject } from "../../shared/util/json.ts";

const terms = z.optional(
  z
    .array(z.string().check(z.maxLength(1000)))
    .check(z.refine((list) => termsOf(list).length <= 200, "must hold at most 200 terms")),
);

export const messageBody = z.strictObject({
  text: z.optional(z.string()),
  agent: z.optional(z.string()),
  attachments: z.optional(
    z
      .array(z.strictObject({ name: z.optional(z.string()), type: z.string(), data: z.string() }))
      .check(z.maxLength(maxFiles)),
  ),
  tools: z.optional(
    z.strictObject({ allowed: terms, rejected: terms, approval: z.optional(z.enum(["ask", "approve", "deny"])) }),
  ),
  toolChoice: z.optional(z.union([z.enum(["auto", "none", "required"]), z.strictObject({ tool: z.string() })])),
  parallelCalls: z.optional(z.boolean()),
  output: z.optional(
    z.looseObject({ type: z.optional(z.enum(["object", "array", "string", "number", "integer", "boolean"])) }),
  ),
  unattended: z.optional(z.boolean()),
});

export type MessageBody = z.output<typeof messageBody>;

const fields = z.optional(z.record(z.string(), z.custom<JsonObject[string]>()));
const remark = z.optional(z.string().check(z.maxLength(longestRemark)));

export const decisionBody = z.strictObject({
  decision: z.enum(["approve", "deny"]),
  arguments: fields,
  content: fields,
  reason: remark,
});

export const outcomeBody = z.strictObject({ happened: z.boolean(), note: remark });

export const approvalsQuery = z.object({
  status: z.optional(z.enum(["pending", "approved", "denied", "expired", "cancelled", "all"])),
});
