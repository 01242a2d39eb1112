import * as z from "zod";
import type { ApprovalRule, Tool } from "../../shared/tool/tool.ts";
import { callable, data, duration, flag, shapeOf, text, texts } from "./shapes.ts";

const approvalRule = shapeOf<ApprovalRule>({
  when: callable,
  approvers: texts.min(1),
  expiresIn: duration,
  editable: texts,
  check: callable,
}).partial();

/** A mistyped `approval` must not leave a tool unguarded, so unknown keys are refused. */
export const toolShape = shapeOf<Tool>({
  name: z.string(),
  description: text,
  parameters: z.unknown(),
  strict: flag,
  execute: callable,
  approval: z.union([flag, approvalRule]),
  setup: callable,
  available: callable,
  needs: text,
  idempotent: flag,
  timeout: duration,
  always: flag,
  examples: texts,
  providerOptions: data.nullable(),
})
  .partial()
  .extend({ description: text, execute: callable });
