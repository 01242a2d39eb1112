import type { BetaRawContentBlockDelta, BetaRawMessageStreamEvent } from "@anthropic-ai/sdk/resources/beta/messages";
import { brokenStream, parseReply, readEvents } from "../common/response.ts";
import type { ModelIo } from "../provider.ts";
import { type ErrorBody, failureOf } from "./failure.ts";
import type { Block, Message } from "./reply.ts";

type StreamEvent = BetaRawMessageStreamEvent | (ErrorBody & { type: "error" });

/** Puts together the message that a request without streaming would have got. */
export async function readMessage(response: Response, io: ModelIo, apiKey: string): Promise<Message> {
  const message: Message = { content: [], stop_reason: null, usage: {} };
  const open = new Map<number, Block>();
  let ended = false;

  await readEvents(response, io, (data) => {
    const event = parseReply<StreamEvent>(data);
    switch (event.type) {
      case "content_block_delta":
        return extend(open.get(event.index), event.delta, io);
      case "content_block_start": {
        const block = event.content_block;
        open.set(event.index, block);
        message.content.push(block);
        if (block.type === "text" && block.text) io.onDelta("text", block.text);
        if (block.type === "thinking" && block.thinking) io.onDelta("reasoning", block.thinking);
        return;
      }
      case "content_block_stop":
        if (event.incomplete)
          message.content = message.content.filter((block) => block !== open.get(event.index) || wasShown(block));
        return;
      case "message_start":
        message.usage = event.message.usage ?? {};
        return;
      case "message_delta":
        message.stop_reason = event.delta.stop_reason ?? message.stop_reason;
        for (const [key, count] of Object.entries(event.usage ?? {})) {
          if (typeof count === "number") Object.assign(message.usage, { [key]: count });
        }
        return;
      case "message_stop":
        ended = true;
        return;
      case "error":
        throw failureOf({ body: event, apiKey });
    }
  });
  if (!ended) throw brokenStream("Anthropic");
  return message;
}

const wasShown = ({ type }: Block) => type === "text" || type === "thinking";

function extend(block: Block | undefined, delta: BetaRawContentBlockDelta, io: ModelIo): void {
  if (block?.type === "text" && delta.type === "text_delta") {
    block.text += delta.text;
    io.onDelta("text", delta.text);
  } else if (block?.type === "thinking" && delta.type === "thinking_delta") {
    block.thinking += delta.thinking;
    io.onDelta("reasoning", delta.thinking);
  } else if (block && delta.type === "input_json_delta") {
    block.json = (block.json ?? "") + delta.partial_json;
  } else if (block?.type === "thinking" && delta.type === "signature_delta") {
    block.signature = delta.signature;
  } else if (block?.type === "text" && delta.type === "citations_delta") {
    block.citations = [...(block.citations ?? []), delta.citation];
  } else if (block?.type === "compaction" && delta.type === "compaction_delta") {
    Object.assign(block, delta, { type: block.type });
  }
}
