import { Buffer } from "node:buffer";
import type { ConverseStreamOutput } from "@aws-sdk/client-bedrock-runtime";
import { EventStreamCodec } from "@smithy/core/event-streams";
import { toBytes, toText } from "../../util/bytes.ts";
import { brokenStream, parseReply, readChunks } from "../common/response.ts";
import type { ModelIo } from "../provider.ts";

// The SDK passes each event through several async generators and its schemas. Its codec alone checks and splits them.

const codec = new EventStreamCodec(toText, toBytes);

/** Hands over each event as JSON has it, so with bytes in base64. It throws the stream's exceptions under their names. */
export async function readEventStream(
  body: ReadableStream<Uint8Array> | undefined,
  io: ModelIo,
  onEvent: (event: Partial<ConverseStreamOutput>) => void,
): Promise<void> {
  let rest = Buffer.alloc(0);
  await readChunks(body, io, (chunk) => {
    const bytes = Buffer.concat([rest, chunk]);
    let at = 0;
    // A message begins with its length in four bytes.
    while (at + 4 <= bytes.length && at + bytes.readUInt32BE(at) <= bytes.length) {
      const end = at + bytes.readUInt32BE(at);
      onEvent(eventOf(bytes.subarray(at, end)));
      at = end;
    }
    rest = bytes.subarray(at);
  });
  if (rest.length > 0) throw brokenStream("Bedrock");
}

function eventOf(message: Uint8Array): Partial<ConverseStreamOutput> {
  const { headers, body } = codec.decode(message);
  const header = (name: string) => String(headers[name]?.value ?? "");
  const kind = header(":message-type");
  if (kind === "event") return { [header(":event-type")]: parseReply(toText(body)) };
  const isException = kind === "exception";
  const said = isException ? parseReply<{ message?: string; Message?: string }>(toText(body)) : {};
  const name = header(isException ? ":exception-type" : ":error-code").replace(/^./, (first) => first.toUpperCase());
  throw Object.assign(new Error(said.message ?? said.Message ?? (header(":error-message") || name)), { name });
}
