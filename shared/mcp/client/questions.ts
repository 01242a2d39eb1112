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

export const toElicitResult = ({ action, content }: Answer): ElicitResult =>
  action === "accept" && content ? { action, content: content as ElicitResult["content"] } : { action };

export function withAnswer(answer: Answer): Asking {
  const { open, inputResponses, requestState } = answer.state as unknown as Asking;
  const [[key] = [""], ...rest] = open;
  return {
    open: rest,
    inputResponses: inputResponses && { ...inputResponses, [key]: toElicitResult(answer) },
    requestState,
  };
}
