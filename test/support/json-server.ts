import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

export interface Incoming {
  path: string;
  headers: IncomingHttpHeaders;
  text: string;
  /** The request's JSON. */
  body: ReturnType<typeof JSON.parse>;
}

/** Serves JSON requests on a free loopback port. */
export async function serveJson(handle: (request: Incoming, response: ServerResponse) => unknown) {
  const server = createServer(async (request, response) => {
    try {
      const json = await text(request);
      await handle({ path: request.url ?? "", headers: request.headers, text: json, body: JSON.parse(json) }, response);
    } catch (error) {
      response.destroy(error as Error);
      if (request.complete) throw error;
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async close() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}
