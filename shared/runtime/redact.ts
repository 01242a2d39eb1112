import type { ToolResult } from "../conversation/content.ts";
import type { Env } from "./identity.ts";

const secretNames = /KEY|SECRET|TOKEN|PASSWORD|WEBHOOK|SLACK|DATABASE_URL/i;

/** An error often quotes the request that failed, secrets and all. This puts each secret's name in its place. */
export function redact(env: Env, text: string): string {
  let redacted = text;
  for (const [name, value] of Object.entries(env)) {
    if (typeof value !== "string" || value.length < 8 || !secretNames.test(name)) continue;
    for (const form of [value, encodeURIComponent(value.toWellFormed())])
      redacted = redacted.replaceAll(form, `[${name}]`);
  }
  return redacted;
}

/** A tool may as well return an error as throw it. */
export function redactFailure(env: Env, result: ToolResult): ToolResult {
  if (!result.isError) return result;
  const parts = result.parts.map((part) => (part.type === "text" ? { ...part, text: redact(env, part.text) } : part));
  return { ...result, parts };
}
