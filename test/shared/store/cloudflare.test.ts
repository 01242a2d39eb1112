import { afterAll, beforeAll, expect, test } from "vitest";
import { startWorker } from "../../support/workerd.ts";
import { describeStore } from "./contract.ts";

let worker: Awaited<ReturnType<typeof startWorker>>;

beforeAll(async () => {
  worker = await startWorker(`${import.meta.dirname}/cloudflare-worker.ts`);
});
afterAll(() => worker.stop());

async function callInWorkerd(path, args) {
  const signal = args.at(-1) instanceof AbortSignal ? args.pop() : undefined;
  const init =
    args[1] instanceof Uint8Array
      ? { body: args[1], headers: { key: encodeURIComponent(args[0]) } }
      : { body: JSON.stringify(args) };
  const response = await fetch(new URL(path, worker.url), { method: "POST", signal, ...init }).catch((error) =>
    signal?.aborted ? Response.json({ result: [] }) : Promise.reject(error),
  );
  if (!response.ok) throw new Error(await response.text());
  return response.headers.has("bytes") ? response.bytes() : (await response.json()).result;
}

const remote = (part) =>
  new Proxy(
    {},
    {
      get: (_, method) =>
        method === "then" ? undefined : (...args) => callInWorkerd(`/${part}/${String(method)}`, args),
    },
  );

describeStore("Cloudflare", () => ({
  store: Object.fromEntries(["log", "attachments", "listings", "values"].map((part) => [part, remote(part)])),
  disk: remote("disk"),
}));

test.each([1000, 26 * 2 ** 20])("an attachment of %i bytes opens as a stream, once it is there", async (size) => {
  const [attachments, bytes] = [remote("attachments"), Buffer.alloc(size, "abcdefg")];
  expect(await attachments.open(`stream/${size}`)).toBeUndefined();
  await attachments.put(`stream/${size}`, bytes);
  expect(bytes.equals(await attachments.open(`stream/${size}`))).toBe(true);
});
