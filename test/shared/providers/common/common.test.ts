import * as fc from "fast-check";
import { expect, test } from "vitest";
import { requestBody } from "../../../../shared/providers/common/body.ts";
import { refusalError } from "../../../../shared/providers/common/failure.ts";
import { readEvents } from "../../../../shared/providers/common/response.ts";
import { base64Slot, textSlot } from "../../../../shared/providers/common/slots.ts";

const refusal = (status, message, more = {}) => refusalError({ provider: "P", status, message, ...more });

test.each([
  [400, "This model's maximum context length is 8192 tokens", "context_length"],
  [413, "Too large", "context_length"],
  [400, "thinking block is bound to a different conversation", "stale_reasoning"],
  [400, "messages.0.content.1.image.source: invalid", "file_rejected"],
  [400, "tools.0.input_schema.properties.image: invalid", "model_rejected"],
  [404, "No model called image", "model_rejected"],
  [408, "Timeout", "model_unavailable"],
])("%i %s is %s", (status, message, code) => {
  expect(refusal(status, message).code).toBe(code);
});

test.each([
  [{ "retry-after": "1.5" }, 1500],
  [{ "retry-after": "9", "retry-after-ms": "250" }, 250],
  [{ "retry-after": "Wed, 21 Oct 2015 07:28:00 GMT" }, 0],
  [{ "retry-after": "soon" }, undefined],
  [{}, undefined],
])("%j asks for a wait of %s", (headers, wait) => {
  expect(refusal(429, "", { headers: new Headers(headers) }).retryAfter).toBe(wait);
});

test("a message holds no key or password, and has an end", () => {
  const { message } = refusal(401, `sk-12345678 at http://me:hunter2@host ${"x".repeat(9999)}`, {
    secrets: ["sk-12345678"],
  });
  expect(message).toMatch(/^P answered 401: \*\*\* at http:\/\/\*\*\*@host x{900,1000}$/);
});

test("a history too long for one string is streamed whole, with its length in bytes", async () => {
  const words = "Zürich 日本 🙂 ".repeat(100);
  const json = ["[", Array(3000).fill(`"${words}",`), JSON.stringify("half of 🙂".slice(0, -1)), "]"];
  const { body, headers } = await requestBody(json, {}, 1e7);
  expect(body).toBeInstanceOf(ReadableStream);
  const bytes = Buffer.from(await new Response(body).bytes());
  expect(bytes.length).toBe(Number(headers["Content-Length"]));
  expect(JSON.parse(bytes)).toEqual([...Array(3000).fill(words), "half of \ufffd"]);
});

test("a short request stays a string, however many bytes its text files take", async () => {
  const contents = { note: Buffer.from("日".repeat(990_000)), scan: Buffer.alloc(50_000) };
  const file = (id) => ({ type: "file", id, name: id, mediaType: "", size: contents[id].length });
  const json = JSON.stringify([textSlot(file("note")), base64Slot(file("scan"))]);
  const { body } = await requestBody(json, { readFile: async ({ id }) => contents[id] }, 1e7);
  expect(body).toBeTypeOf("string");
});

test("files of any size are written into a body that still parses, and the debug view leaves them out", async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.string({ unit: "grapheme" }),
      fc.constantFrom(0, 1, 2, 200_000, 64 * 49_152, 3_100_000),
      async (words, size) => {
        const contents = { image: Buffer.alloc(size, "\u00ffab"), note: Buffer.from(`${words}"\n<toolround>`) };
        const file = (id) => ({ type: "file", id, name: words, mediaType: "", size: contents[id].length });
        let shown: unknown;
        const io = {
          readFile: async ({ id }) => contents[id],
          openFile: async ({ id }) => new Blob([contents[id]]).stream(),
          onPayload: (payload) => (shown = payload),
        };
        const json = JSON.stringify([words, `data:${base64Slot(file("image"))}`, textSlot(file("note"))]);
        expect(await new Response((await requestBody(json, io, 1e7)).body).json()).toEqual([
          words,
          `data:${contents.image.toString("base64")}`,
          `${words}"\n&lt;toolround>`,
        ]);
        expect(shown).toEqual([words, `data:[${size} bytes]`, `[${contents.note.length} bytes]`]);
      },
    ),
    { seed: 1, numRuns: 30 },
  );
});

test("events survive being cut inside a character", async () => {
  const bytes = [...Buffer.from(": comment\r\n\r\ndata: 日本🙂\r\n\r\ndata: two\n\n")].map((byte) =>
    Uint8Array.of(byte),
  );
  const events = [];
  await readEvents(new Response(ReadableStream.from(bytes)), { onActivity() {} }, (data) => events.push(data));
  expect(events).toEqual(["日本🙂", "two"]);
});
