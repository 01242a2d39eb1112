import { createParser } from "eventsource-parser";
import { ModelError } from "../model-error.ts";
import type { ModelIo, ModelReply } from "../provider.ts";

export const isEventStream = (response: Response): boolean =>
  response.headers.get("content-type")?.includes("text/event-stream") ?? false;

/** Hands over the data of each server-sent event. It awaits once per chunk, and never per event. */
export function readEvents(response: Response, io: ModelIo, onData: (data: string) => void): Promise<void> {
  const parser = createParser({ onEvent: ({ data }) => data && onData(data) });
  const decoder = new TextDecoder();
  return readChunks(response.body, io, (chunk) => parser.feed(decoder.decode(chunk, { stream: true })));
}

export async function readChunks(
  body: ReadableStream<Uint8Array> | null | undefined,
  io: ModelIo,
  onChunk: (chunk: Uint8Array) => void,
): Promise<void> {
  const reader = body?.getReader();
  if (!reader) return;
  try {
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      io.onActivity();
      onChunk(chunk.value);
    }
  } catch (error) {
    await reader.cancel().catch(() => {});
    throw error;
  }
}

export function parseReply<T>(json: string): T {
  try {
    return JSON.parse(json);
  } catch {
    throw new ModelError("bad_reply", "The provider's answer is not JSON. Is its base URL right?");
  }
}

export const brokenStream = (provider: string): ModelError =>
  new ModelError("model_unavailable", `The stream from ${provider} ended before the reply did.`);

/** Passes on the text of a reply that came in one piece. */
export function announce(reply: ModelReply, io: ModelIo): ModelReply {
  for (const part of reply.parts) if (part.type !== "call" && part.text) io.onDelta(part.type, part.text);
  return reply;
}
