import { defineTool } from "toolround";
import * as z from "zod";
import { changeIssue, isFromGitHub, signature } from "./lib/github.ts";

const labels = ["bug", "documentation", "enhancement", "question"] as const;

export const labelIssue = defineTool({
  description: "Add labels to this issue.",
  parameters: z.object({ labels: z.array(z.enum(labels)).min(1) }),
  always: true,
  available: isFromGitHub,
  idempotent: true,
  execute: ({ labels }, context) => changeIssue(context, "POST", "/labels", { labels }),
});

export const commentOnIssue = defineTool({
  description: "Post a public comment on this issue.",
  parameters: z.object({ markdown: z.string().min(1).max(10_000) }),
  always: true,
  available: isFromGitHub,
  execute: ({ markdown }, context) =>
    changeIssue(context, "POST", "/comments", { body: `${markdown}\n\n${signature}` }),
});

export const closeIssue = defineTool({
  description: "Close this issue, once a maintainer agrees.",
  parameters: z.object({ as: z.enum(["completed", "not_planned"]), why: z.string().describe("For the maintainer") }),
  always: true,
  available: isFromGitHub,
  idempotent: true,
  approval: true,
  execute: ({ as }, context) => changeIssue(context, "PATCH", "", { state: "closed", state_reason: as }),
});
