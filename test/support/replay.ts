import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type Incoming, serveJson } from "./json-server.ts";

export interface Exchange {
  request: { method: string; url: string; body: Incoming["body"] };
  response: { status: number; contentType: string; body?: string; bodyBase64?: string };
}

const folder = join(process.env.TOOLROUND_TEST_DATA ?? "", "recordings");

export const hasRecordings = Boolean(process.env.TOOLROUND_TEST_DATA) && existsSync(folder);

/** For a suite's title, so that a skipped one says why. */
export const needsRecordings = hasRecordings ? "" : " (skipped: no recordings under TOOLROUND_TEST_DATA)";

/** The names of an API's recordings, without `.json`. None when the data is absent. */
export const recordingNames = (api: string): string[] =>
  hasRecordings ? readdirSync(join(folder, api)).map((file) => file.replace(/\.json$/, "")) : [];

export const readRecording = (api: string, name: string): Exchange[] =>
  JSON.parse(readFileSync(join(folder, api, `${name}.json`), "utf8")).exchanges;

export const recordedBytes = ({ response }: Exchange): Buffer =>
  response.bodyBase64 ? Buffer.from(response.bodyBase64, "base64") : Buffer.from(response.body ?? "");

/** Answers each request with the next recorded response. `queue` may be added to. */
export async function replay(exchanges: Exchange[] = []) {
  const queue = [...exchanges];
  const requests: Incoming[] = [];
  const server = await serveJson((request, response) => {
    requests.push(request);
    const next = queue.shift();
    if (!next) return response.writeHead(404).end('{"error":{"message":"The recording has ended."}}');
    response.writeHead(next.response.status, { "content-type": next.response.contentType }).end(recordedBytes(next));
  });
  return { ...server, queue, requests };
}
