import { type MessageView, messageId, viewUserMessage } from "../conversation/feed.ts";
import { follow } from "../conversation/follow.ts";
import type { Log } from "../conversation/log.ts";
import type { Caller } from "../runtime/identity.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { type FileUrl, fileParts } from "./chunks.ts";
import { type ReplyName, replyId, uiIdOf } from "./ids.ts";
import { applyChunk } from "./parts.ts";
import type { UiMessage } from "./protocol.ts";
import { Translator } from "./translator.ts";

/** What is stored of a conversation, as the messages that a page would have built from its streams. */
export async function transcriptOf(runtime: Runtime, log: Log, viewer: Caller, urlOf: FileUrl): Promise<UiMessage[]> {
  const { history } = log.conversation;
  const translator = new Translator(history, urlOf);
  const shown = new Map<string | ReplyName, UiMessage>();
  const { signal } = new AbortController();

  const sent = new Map(history.messages.values().map((message) => [messageId(message.id), message]));
  function showSent(view: MessageView): void {
    const message = sent.get(view.id);
    if (!message || view.role !== "user") return;
    const words = view.text ? [{ type: "text", text: view.text } as const] : [];
    shown.set(view.id, { id: uiIdOf(message), role: "user", parts: [...fileParts(view.attachments, urlOf), ...words] });
  }

  for await (const batch of follow(runtime, log, { viewer, signal, until: () => true }))
    for (const { event } of batch) {
      if (event.type === "message") showSent(event.message);
      const { reply, chunks = [] } = translator.translate(event) ?? {};
      if (!reply || event.type === "turn" || chunks.length === 0) continue;
      const message = shown.get(reply) ?? { id: replyId(reply), role: "assistant", parts: [] };
      shown.set(reply, message);
      for (const chunk of chunks) applyChunk(message.parts, chunk);
    }
  for (const [id, message] of sent) if (!shown.has(id)) showSent(viewUserMessage(message));
  return [...shown.values()];
}
