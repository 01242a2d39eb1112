import { EventStreamCodec } from "@smithy/core/event-streams";
import { expect, test } from "vitest";
import { failureOf } from "../../../../shared/providers/bedrock/failure.ts";
import { readReply } from "../../../../shared/providers/bedrock/reply.ts";
import { toBytes, toText } from "../../../../shared/util/bytes.ts";
import { frame } from "../../../support/stand-ins/bedrock.ts";

const io = { onActivity() {}, onDelta() {} };
const read = (chunks) =>
  readReply(ReadableStream.from(chunks), io).catch((error) => failureOf(error, new AbortController().signal, []));

const delta = frame("event", "contentBlockDelta", { contentBlockIndex: 0, delta: { text: "日本🙂" }, p: "abc" });
const stream = Buffer.concat([
  delta,
  frame("event", "somethingNew", {}),
  frame("event", "messageStop", { stopReason: "end_turn" }),
]);

test("a stream may be cut into chunks anywhere", async () => {
  const bytes = [...stream].map((byte) => Uint8Array.of(byte));
  expect(await read(bytes)).toMatchObject({ stop: "end", parts: [{ text: "日本🙂" }] });
});

test("no changed byte and no early end goes unnoticed", async () => {
  for (const at of stream.keys()) {
    expect((await read([stream.with(at, stream[at] ^ 1)])).code).toBe("model_unavailable");
    expect((await read([stream.subarray(0, at)])).code).toBe("model_unavailable");
  }
  expect((await read([stream, delta.subarray(0, 20)])).code).toBe("model_unavailable");
  expect((await read([Buffer.alloc(16)])).code).toBe("model_unavailable");
});

test.each([
  ["throttlingException", "rate_limited"],
  ["validationException", "model_rejected"],
  ["serviceUnavailableException", "overloaded"],
  ["modelStreamErrorException", "model_unavailable"],
  ["unheardOfException", "model_unavailable"],
])("a %s in the stream is %s", async (name, code) => {
  const failure = await read([delta, frame("exception", name, { message: "The reason." })]);
  expect(failure).toMatchObject({ code, message: expect.stringContaining("The reason.") });
});

test("an error that the API does not model is read from its headers", async () => {
  const values = { ":message-type": "error", ":error-code": "ThrottlingException", ":error-message": "Slow down." };
  const headers = Object.fromEntries(Object.entries(values).map(([name, value]) => [name, { type: "string", value }]));
  const message = new EventStreamCodec(toText, toBytes).encode({ headers, body: new Uint8Array() });
  expect(await read([message])).toMatchObject({ code: "rate_limited", message: expect.stringContaining("Slow down.") });
});
