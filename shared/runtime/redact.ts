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
