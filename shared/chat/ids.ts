import type { History, Message } from "../conversation/history.ts";

/** A page's id for its message is the idempotency key, so submitting it twice stores it once. */
export const keyOfUiMessage = (id: string): string => `chat:${id}`;

export const uiIdOf = ({ id, sent }: Message): string =>
  sent.key?.startsWith("chat:") ? sent.key.slice("chat:".length) : `toolround-m${id}`;

export function findUserMessage(history: History, id: string): Message | undefined {
  return history.keys.get(keyOfUiMessage(id)) ?? history.messages.get(Number(/^toolround-m(\d+)$/.exec(id)?.[1]));
}

/** An assistant's UI message. An outcome that arrives after the chat has moved on begins a `sequel`, at the bottom. */
export interface ReplyName {
  /** The id of the message that it answers, as in the API. */
  messageId: string;
  sequel: number;
}

export const replyId = ({ messageId, sequel }: ReplyName): string => `toolround-${messageId}-reply-${sequel}`;

export function findReply(history: History, id: string): { message: Message; sequel: number } | undefined {
  const [, position, sequel] = /^toolround-m(\d+)-reply-(\d+)$/.exec(id) ?? [];
  const message = history.messages.get(Number(position));
  return message && { message, sequel: Number(sequel) };
}
