import type { Duration } from "../util/duration.ts";
import type { Json, JsonObject, JsonSchema } from "../util/json.ts";

export interface QuestionInit {
  message: string;
  /** An object schema for the form to fill in. */
  schema?: JsonSchema;
  /** A page for the person to visit. */
  url?: string;
  /** Comes back in `context.answer.state`. Neither the model nor the person sees it. */
  state?: Json;
  /** Who answers. Defaults to the requester. */
  approvers?: string[];
  expiresIn?: Duration;
}

export interface Answer {
  /** `cancel` means that the question expired. */
  action: "accept" | "decline" | "cancel";
  content?: JsonObject;
  state?: Json;
}

const brand = Symbol.for("toolround.question");

export type Question = QuestionInit & { [brand]: true };

/**
 * Return this from `execute` to pause and ask a person. `execute` then runs again with `context.answer`.
 *
 * @example
 * execute: (_, { answer }) => answer ? book(answer.content) : question({ message: "Which day?", schema })
 */
export const question = (init: QuestionInit): Question => ({ ...init, [brand]: true });

export const isQuestion = (value: unknown): value is Question =>
  typeof value === "object" && value !== null && brand in value;
