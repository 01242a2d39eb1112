import { toHex, toText } from "../util/bytes.ts";
import { sha256 } from "../util/crypto.ts";
import { isRecord } from "../util/json.ts";
import { Problem } from "../util/problem.ts";
import type { WebhookRequest } from "./webhook.ts";

/** An event's other fields, which its sender documents. */
export interface Open {
  [field: string]: unknown;
}

/** A JSON object, sent as it is or in a form's `payload` field, or else the form's fields. */
export function parsePayload<Payload>({ body, headers }: WebhookRequest): Payload {
  const text = toText(body);
  // The content type is unsigned, so it must not be able to change what a signed JSON body says.
  const isForm = headers.get("Content-Type")?.includes("x-www-form-urlencoded") && !/^\s*[{[]/.test(text);
  const form = isForm ? new URLSearchParams(text) : undefined;
  if (form && !form.has("payload")) return Object.fromEntries(form) as Payload;
  try {
    const payload: unknown = JSON.parse(form?.get("payload") ?? text);
    if (isRecord(payload)) return payload as Payload;
  } catch {}
  throw new Problem("invalid_json", "The delivery's body is not a JSON object.");
}

/** Stands for a delivery whose sender signs no id. */
export const digestOf = async ({ body }: WebhookRequest): Promise<string> => toHex(await sha256(body));
