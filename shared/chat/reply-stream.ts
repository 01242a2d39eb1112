import { Cursor } from "../conversation/cursor.ts";
import { isAnswered } from "../conversation/due.ts";
import { messageId } from "../conversation/feed.ts";
import { follow, type StreamEvent } from "../conversation/follow.ts";
import type { Message } from "../conversation/history.ts";
import type { Log } from "../conversation/log.ts";
import type { Caller } from "../runtime/identity.ts";
import type { Runtime } from "../runtime/runtime.ts";
import type { FileUrl } from "./chunks.ts";
import { replyId } from "./ids.ts";
import type { UiChunk } from "./protocol.ts";
import { type Translation, Translator } from "./translator.ts";

export interface Wanted {
  /** Whose answer to stream. */
  message: Message;
  /** The assistant message that the page is adding to, and how many steps it has. Absent when the page resumes. */
  onto?: { id: string; sequel: number; steps: number };
}

/** The whole answer, for a page that has none of it. */
export const fromTheStart = (message: Message): Wanted => ({
  message,
  onto: { id: replyId({ messageId: messageId(message.id), sequel: 0 }), sequel: 0, steps: 0 },
});

/** Streams the answer to a message in batches of chunks, until it has ended or waits for a person. */
export async function* streamReply(
  runtime: Runtime,
  log: Log,
  { message, onto }: Wanted,
  { urlOf, ...reader }: { viewer: Caller; signal: AbortSignal; urlOf: FileUrl },
): AsyncGenerator<UiChunk[]> {
  const translator = new Translator(log.conversation.history, urlOf);
  const select = onto ? continuing(onto) : replaying();
  const id = messageId(message.id);
  let ending: Extract<StreamEvent, { type: "end" }> | undefined;
  let last: StreamEvent | undefined;

  if (onto) yield [{ type: "start", messageId: onto.id }];
  const from = new Cursor(message.id);
  for await (const batch of follow(runtime, log, {
    ...reader,
    from,
    until: (agenda) => isAnswered(agenda, message.id),
  })) {
    const chunks: UiChunk[] = [];
    for (const { event } of batch) {
      last = event;
      if (event.type === "turn" && event.messageId === id) ending = undefined;
      const translation = translator.translate(event);
      if (translation?.reply.messageId !== id) continue;
      if (event.type === "end") ending = event;
      chunks.push(...select(translation));
    }
    if (chunks.length > 0) yield chunks;
  }

  // A stream that just stopped would pass for a complete answer.
  if (reader.signal.aborted) yield [failure("The answer is still being written. Resume the stream to get the rest.")];
  else if (last?.type === "deleted") yield [failure("The conversation was deleted.")];
  else if (ending?.error) yield [failure(ending.error.message)];
  else if (ending?.status === "cancelled") yield [{ type: "abort" }];
  else yield [{ type: "finish", finishReason: ending ? "stop" : "tool-calls" }];
}

const failure = (errorText: string): UiChunk => ({ type: "error", errorText });

type Selection = (translation: Translation) => UiChunk[];

/** Each `start` moves a resuming page on to another message, after which it cannot change the one before. */
function replaying(): Selection {
  let sequel = 0;
  return ({ reply, chunks }) => {
    sequel = Math.max(sequel, reply.sequel);
    return reply.sequel === sequel ? chunks : [];
  };
}

/** The page may lack the end of its last step, so that step is withdrawn and sent again with all that follows. */
function continuing({ sequel, steps }: NonNullable<Wanted["onto"]>): Selection {
  let toSkip = steps;
  return ({ reply, chunks }) =>
    chunks.flatMap((chunk): UiChunk | UiChunk[] => {
      if (reply.sequel < sequel || chunk.type === "start") return [];
      if (toSkip === 0) return chunk;
      return chunk.type === "start-step" && --toSkip === 0 ? { type: "reset-step" } : [];
    });
}
