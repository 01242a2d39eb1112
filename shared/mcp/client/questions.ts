import type { ElicitRequestParams, ElicitResult } from "@modelcontextprotocol/client";
import type { Answer, QuestionInit } from "../../tool/question.ts";

/** How far the answering of a server's requests has come. It travels in the state of each question. */
export interface Asking {
  /** By the server's key. The first is the one being asked. */
  open: [key: string, asked: QuestionInit][];
  /** Absent when the server wants no answers, only the call again once its pages have been visited. */
  inputResponses?: Record<string, ElicitResult>;
  requestState?: string;
}

export const toQuestion = (params: ElicitRequestParams): QuestionInit =>
  params.mode === "url"
    ? { message: params.message, url: params.url }
    : { message: params.message, schema: params.requestedSchema };

/** A field that the person left out takes its default. */
export function toElicitResult({ action, content }: Answer, asked: QuestionInit | undefined): ElicitResult {
  if (action !== "accept" || !content) return { action };
  const fields = Object.entries<{ default?: unknown }>(Object(asked?.schema?.properties));
  const defaults = fields.flatMap(([name, field]) => (field.default === undefined ? [] : [[name, field.default]]));
  return { action, content: { ...Object.fromEntries(defaults), ...content } };
}

export function withAnswer(answer: Answer): Asking {
  const { open, inputResponses, requestState } = answer.state as unknown as Asking;
  const [[key, asked] = [""], ...rest] = open;
  return {
    open: rest,
    inputResponses: inputResponses && { ...inputResponses, [key]: toElicitResult(answer, asked) },
    requestState,
  };
}
