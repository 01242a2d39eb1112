import type * as z from "zod/mini";
import { messageOf } from "../../shared/util/errors.ts";
import { nestsDeeperThan } from "../../shared/util/json.ts";
import { Problem } from "../../shared/util/problem.ts";
import type { ApiContext } from "./context.ts";

const strictUtf8 = new TextDecoder("utf-8", { fatal: true });

export const mediaTypeOf = (header: string | undefined): string => header?.split(";")[0]?.trim().toLowerCase() ?? "";

export const isMultipart = (c: ApiContext): boolean =>
  mediaTypeOf(c.req.header("Content-Type")) === "multipart/form-data";

/** The length that the platform holds the body to, if any. */
const fixedLength = (c: ApiContext) =>
  c.req.header("Transfer-Encoding") ? Number.NaN : Number(c.req.header("Content-Length"));

/** The body's bytes. It stops reading at the limit, whatever Content-Length says. `name` is the limit's, for the error. */
export async function readBytes(c: ApiContext, limit: number, name: string): Promise<Uint8Array<ArrayBuffer>> {
  const tooLarge = () => new Problem("too_large", `The body is larger than ${limit} bytes (limits.${name}).`);
  if (Number(c.req.header("Content-Length")) > limit) throw tooLarge();
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let size = 0;
  if (fixedLength(c) <= limit) chunks.push(new Uint8Array(await c.req.arrayBuffer()));
  else
    for await (const chunk of c.req.raw.body ?? []) {
      size += chunk.length;
      if (size > limit) throw tooLarge();
      chunks.push(chunk);
    }
  const bytes = chunks.length === 1 && chunks[0] ? chunks[0] : new Uint8Array(await new Blob(chunks).arrayBuffer());
  if (bytes.length > limit) throw tooLarge();
  return bytes;
}

/** A form of known length is parsed from the request itself, which saves two copies of its files. */
export async function readFormData(c: ApiContext, limit: number, name: string): Promise<FormData> {
  const headers = { "Content-Type": c.req.header("Content-Type") ?? "" };
  const source = fixedLength(c) <= limit ? c.req.raw : new Response(await readBytes(c, limit, name), { headers });
  return source.formData().catch(() => {
    throw new Problem("invalid_request", "The body is not a well-formed multipart form.");
  });
}

export function parseJson(c: ApiContext, source: string | Uint8Array): unknown {
  const { bodyDepth } = c.get("runtime").settings.limits;
  let value: unknown;
  try {
    value = JSON.parse(typeof source === "string" ? source : strictUtf8.decode(source));
  } catch (error) {
    throw new Problem("invalid_json", `The body is not JSON in UTF-8: ${messageOf(error)}`);
  }
  if (nestsDeeperThan(value, bodyDepth))
    throw new Problem("invalid_request", `The body nests deeper than ${bodyDepth} levels (limits.bodyDepth).`);
  return value;
}

export async function readJson(c: ApiContext): Promise<unknown> {
  if (mediaTypeOf(c.req.header("Content-Type")) !== "application/json")
    throw new Problem("unsupported_media_type", "Send the body with Content-Type: application/json.");
  return parseJson(c, await readBytes(c, c.get("runtime").settings.limits.bodyBytes, "bodyBytes"));
}

let schemas: typeof import("./request-schemas.ts") | undefined;

/** Loaded on first use, because zod slows a cold start and many isolates never need it. */
export const requestSchemas = async () => (schemas ??= await import("./request-schemas.ts"));

export function check<Schema extends z.ZodMiniType>(schema: Schema, value: unknown): z.output<Schema> {
  const result = schema.safeParse(value, { error: explain });
  if (result.success) return result.data;
  const faults = result.error.issues
    .slice(0, 10)
    .map(({ path, message }) => `${path.join(".") || "The request"} ${message}`);
  throw new Problem("invalid_request", `${faults.join("; ").slice(0, 1000)}.`);
}

/** Each completes a sentence that starts with the field's name. */
function explain(issue: z.core.$ZodRawIssue): string {
  switch (issue.code) {
    case "invalid_type":
      return issue.input === undefined ? "is required" : `must be of type ${issue.expected}`;
    case "invalid_value":
      return `must be one of ${issue.values.join(", ")}`;
    case "unrecognized_keys":
      return `has unknown fields: ${issue.keys.slice(0, 10).join(", ")}`;
    case "too_big":
      return `must be at most ${issue.maximum}${issue.origin === "number" ? "" : " long"}`;
    case "too_small":
      return `must be at least ${issue.minimum}${issue.origin === "number" ? "" : " long"}`;
    default:
      return "is not valid";
  }
}

/** A number from the query string. */
export function numberParameter(c: ApiContext, name: string, range: { min: number; max: number }): number | undefined {
  const text = c.req.query(name);
  if (text === undefined) return undefined;
  if (/^\d+(\.\d+)?$/.test(text) && Number(text) >= range.min && Number(text) <= range.max) return Number(text);
  throw new Problem("invalid_request", `?${name}= must be a number from ${range.min} to ${range.max}.`);
}

export function pageParameters(c: ApiContext, defaultLimit = 20): { cursor: string | undefined; limit: number } {
  const limit = numberParameter(c, "limit", { min: 1, max: Math.max(defaultLimit, 100) }) ?? defaultLimit;
  return { cursor: c.req.query("cursor") || undefined, limit: Math.floor(limit) };
}

/** Clients and platforms disagree on how other characters are encoded in a header, and two values could arrive as one. */
export function asciiHeader(c: ApiContext, name: string): string | undefined {
  const value = c.req.raw.headers.get(name) ?? undefined;
  if (value === undefined || /^[ -~]{1,255}$/.test(value)) return value;
  throw new Problem("invalid_request", `${name} must be 1 to 255 ASCII characters. Percent-encode any others.`);
}
