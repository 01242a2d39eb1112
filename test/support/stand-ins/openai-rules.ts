import { toStrictJsonSchema } from "openai/lib/transform";
import { type Api, demand, type Item } from "./api.ts";

// What Responses and Chat Completions have in common.

export function checkKnown(value: object, known: string, where = ""): void {
  for (const key of Object.keys(value))
    demand(known.split(/\s+/).includes(key), `Unknown parameter: '${where}${key}'.`);
}

export function checkName(name: unknown): void {
  demand(/^[a-zA-Z0-9_-]{1,64}$/.test(`${name ?? ""}`), `Invalid 'name': ${name} does not match '^[a-zA-Z0-9_-]+$'.`);
}

export function checkFunction({ name, parameters, strict }): void {
  checkName(name);
  checkSchema(parameters, strict, `function '${name}'`);
}

export function checkSchema(schema, strict: boolean, owner: string): void {
  const rule = (holds: unknown, why: string) => demand(holds, `Invalid schema for ${owner}: ${why}`);
  rule(schema.type === "object", "schema must have type 'object'");
  for (const keyword of ["oneOf", "anyOf", "allOf", "enum", "not"])
    rule(!schema[keyword], `${keyword} at the top level`);
  JSON.stringify(schema, (_, node) => {
    if (node?.type && [node.type].flat().includes("array")) {
      rule(node.items?.constructor === Object, "array schema missing items");
    }
    if (strict && node?.type === "object") {
      rule(node.additionalProperties === false, "'additionalProperties' is required to be supplied and to be false");
    }
    return node;
  });
  if (!strict) return;
  try {
    toStrictJsonSchema(schema);
  } catch (error) {
    rule(false, error.message);
  }
}

export function fileOf(url: string, types: RegExp): Item {
  const [, mediaType = "", base64 = ""] = /^data:([^;]+);base64,(.*)$/s.exec(url) ?? [];
  demand(types.test(mediaType) && /^[\w+/]+=*$/.test(base64), "You uploaded an unsupported image or file.", "file");
  return { type: "file", mediaType, base64 };
}

export const imageTypes = /^image\/(png|jpeg|gif|webp)$/;

export const fail: Api["fail"] = (failure, invalid) => {
  const [status, code, message] = {
    invalid: [400, null, invalid],
    auth: [401, "invalid_api_key", "Incorrect API key provided."],
    rate_limit: [429, "rate_limit_exceeded", "Rate limit reached."],
    overloaded: [503, null, "The engine is currently overloaded."],
    server: [500, null, "The server had an error."],
    context_length: [400, "context_length_exceeded", "Your input exceeds the context window of this model."],
    file: [400, "invalid_image", "You uploaded an unsupported image."],
  }[failure] as [number, string | null, string];
  return { status, body: { error: { message, code, type: status < 500 ? "invalid_request_error" : "server_error" } } };
};
