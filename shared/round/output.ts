import type { InputPart } from "../conversation/content.ts";
import { defuse, notice } from "../conversation/notice.ts";
import { validateValue } from "../tool/arguments.ts";
import { messageOf } from "../util/errors.ts";
import { type Json, type JsonSchema, withDefaults } from "../util/json.ts";
import type { TurnContext } from "./turn.ts";

// Structured output: asked for in words, enforced by the provider where it can be, and always validated here.

export async function outputSchemaOf({ agent, message }: TurnContext): Promise<JsonSchema | undefined> {
  return message.sent.output ?? (agent.output && (await import("../tool/schema.ts")).jsonSchemaOf(agent.output));
}

const rule = "Give your final answer as JSON and nothing else. It must fit this schema:";

/** For an agent's instructions. */
export const describeOutput = (schema: JsonSchema): string => `${rule} ${JSON.stringify(schema)}`;

/** A request's schema is its sender's text, so it stays outside the notice. */
export const askForOutput = (schema: JsonSchema): InputPart[] => [
  notice(rule),
  { type: "text", text: defuse(JSON.stringify(schema)) },
];

export async function readOutput(
  { agent, message }: TurnContext,
  text: string,
): Promise<{ output?: Json } | { error: string }> {
  const schema = message.sent.output ?? agent.output;
  if (!schema) return {};
  let parsed: Json;
  try {
    parsed = JSON.parse(text.trim().replace(/^```(?:json)?([\s\S]*)```$/, "$1"));
  } catch (error) {
    return { error: `It is not JSON: ${messageOf(error)}` };
  }
  const checked = await validateValue(schema, parsed);
  return "error" in checked ? checked : { output: withDefaults(parsed, checked.value) };
}
