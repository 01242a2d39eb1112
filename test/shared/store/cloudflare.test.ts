import { build } from "esbuild";
import { convertV4MiniflareOptions, Miniflare } from "miniflare";
import { afterAll, beforeAll, expect, test } from "vitest";
import { describeStore } from "./contract.ts";

let miniflare: Miniflare;
let url: URL;

beforeAll(async () => {
  const entryPoints = [`${import.meta.dirname}/cloudflare-worker.ts`];
  const { outputFiles } = await build({
    entryPoints,
    bundle: true,
    format: "esm",
    write: false,
    external: ["cloudflare:*", "node:*"],
  });
  miniflare = new Miniflare(
    convertV4MiniflareOptions({
      cf: false,
      modules: true,
      script: outputFiles[0].text,
      compatibilityDate: "2026-12-08",
      compatibilityFlags: ["nodejs_compat"],
      kvNamespaces: ["STORE"],
      r2Buckets: ["DISK"],
      durableObjects: {
        CONVERSATIONS: { className: "Conversation", useSQLite: true },
        USER_VALUES: { className: "UserValues", useSQLite: true },
      },
    }),
  );
  url = await miniflare.ready;
});

afterAll(() => miniflare.dispose());

async function callInWorkerd(path, args) {
  const signal = args.at(-1) instanceof AbortSignal ? args.pop() : undefined;
  const init =
    args[1] instanceof Uint8Array
      ? { body: args[1], headers: { key: encodeURIComponent(args[0]) } }
      : { body: JSON.stringify(args) };
  const response = await fetch(new URL(path, url), { method: "POST", signal, ...init }).catch((error) =>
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
