import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { ServiceReply, ServiceRequest, StandIn } from "./stand-in.ts";

interface Entry {
  key: string;
  size: number;
  modified: string;
  metadata: Record<string, string>;
}

const failure = (status: number, code: string) => ({ status, body: `<Error><Code>${code}</Code></Error>` });

const compareKeys = (a: string, b: string) => Buffer.compare(Buffer.from(a), Buffer.from(b));

/** One bucket, kept in a folder. Its file operations are synchronous, which makes each request atomic. */
export function s3StandIn(folder: string): StandIn {
  mkdirSync(folder, { recursive: true });
  const fileOf = (key: string) => join(folder, createHash("sha256").update(key).digest("hex"));
  const entries = new Map<string, Entry>();
  for (const name of readdirSync(folder).filter((name) => name.endsWith(".json"))) {
    const entry: Entry = JSON.parse(readFileSync(join(folder, name), "utf8"));
    entries.set(entry.key, entry);
  }

  function replaceFile(file: string, content: string | Buffer) {
    writeFileSync(`${file}.new`, content);
    renameSync(`${file}.new`, file);
  }

  function put(key: string, { headers, body }: ServiceRequest): ServiceReply {
    if (Buffer.byteLength(key) > 1024) return failure(400, "KeyTooLongError");
    if (headers["if-none-match"] === "*" && entries.has(key)) return failure(412, "PreconditionFailed");
    const given = Object.keys(headers).filter((name) => name.startsWith("x-amz-meta-"));
    const metadata = Object.fromEntries(given.map((name) => [name, String(headers[name])]));
    const entry = { key, size: body.length, modified: new Date().toISOString(), metadata };
    replaceFile(fileOf(key), body);
    replaceFile(`${fileOf(key)}.json`, JSON.stringify(entry));
    entries.set(key, entry);
    return {};
  }

  function remove(key: string): ServiceReply {
    entries.delete(key);
    for (const file of [`${fileOf(key)}.json`, fileOf(key)]) rmSync(file, { force: true });
    return { status: 204 };
  }

  function list(query: URLSearchParams): ServiceReply {
    const limit = Number(query.get("max-keys") ?? 1000);
    const found = [...entries.values()]
      .filter(({ key }) => key.startsWith(query.get("prefix") ?? ""))
      .filter(({ key }) => compareKeys(key, query.get("start-after") ?? "") > 0)
      .sort((a, b) => compareKeys(a.key, b.key));
    const contents = found.slice(0, limit).map(({ key, size, modified }) => {
      const encoded = encodeURIComponent(key).replaceAll("%20", "+");
      return `<Contents><Key>${encoded}</Key><Size>${size}</Size><LastModified>${modified}</LastModified></Contents>`;
    });
    const truncated = `<IsTruncated>${found.length > limit}</IsTruncated>`;
    return { body: `<ListBucketResult>${truncated}${contents.join("")}</ListBucketResult>` };
  }

  return async (request) => {
    const [path = "", query] = request.url.split("?");
    const key = decodeURIComponent(path.split("/").slice(2).join("/"));
    if (!key) return list(new URLSearchParams(query));
    if (request.method === "PUT") return put(key, request);
    if (request.method === "DELETE") return remove(key);
    const entry = entries.get(key);
    return entry ? { headers: entry.metadata, body: readFileSync(fileOf(key)) } : failure(404, "NoSuchKey");
  };
}
