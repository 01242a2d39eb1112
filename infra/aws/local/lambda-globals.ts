import { randomUUID } from "node:crypto";
import type { ServerResponse } from "node:http";
import { Writable } from "node:stream";
import type { Context } from "aws-lambda";

interface Prelude {
  statusCode: number;
  headers: Record<string, string>;
  cookies: string[];
}

/** As on Lambda, the head goes out with the first write, and a handler never learns that its client has gone. */
function openResponse(response: ServerResponse, { statusCode, headers, cookies }: Prelude): Writable {
  return new Writable({
    write(chunk, _encoding, done) {
      if (!response.headersSent) response.writeHead(statusCode, { ...headers, "set-cookie": cookies }).flushHeaders();
      response.write(chunk);
      done();
    },
    final(done) {
      response.end();
      done();
    },
  });
}

/** What Lambda's Node.js runtime puts in `awslambda`, for handlers that get a Node.js response as their stream. */
export const awslambda = {
  streamifyResponse: <Handler>(handler: Handler) => handler,
  HttpResponseStream: { from: openResponse },
};

export function invocationContext(timeout: number): Pick<Context, "awsRequestId" | "getRemainingTimeInMillis"> {
  const deadline = Date.now() + timeout;
  return { awsRequestId: randomUUID(), getRemainingTimeInMillis: () => deadline - Date.now() };
}
