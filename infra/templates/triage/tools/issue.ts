import { defineTool } from "toolround";
import * as z from "zod";
import { change, forWebhook, signature } from "./lib/github.ts";

const labels = ["bug", "documentation", "enhancement", "question"] as const;

export const labelIssue = defineTool({
  ...forWebhook,
  description: "Add labels to this issue.",
  parameters: z.object({ labels: z.array(z.enum(labels)).min(1) }),
  idempotent: true,
  execute: ({ labels }, context) => change(context, "POST", "/labels", { labels }),
});

export const commentOnIssue = defineTool({
  ...forWebhook,
  description: "Post a public comment on this issue.",
  parameters: z.object({ markdown: z.string().min(1).max(10_000) }),
  execute: ({ markdown }, context) => change(context, "POST", "/comments", { body: `${markdown}\n\n${signature}` }),
});

export const closeIssue = defineTool({
  ...forWebhook,
  description: "Close this issue, once a maintainer agrees.",
  parameters: z.object({ as: z.enum(["completed", "not_planned"]), why: z.string().describe("For the maintainer") }),
  idempotent: true,
  approval: true,
  execute: ({ as }, context) => change(context, "PATCH", "", { state: "closed", state_reason: as }),
});
