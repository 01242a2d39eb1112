import type { Endpoint } from "../openai/failure.ts";
import { exchange } from "../openai/transport.ts";
import type { ModelIo, ModelReply, ModelRequest } from "../provider.ts";
import { readReply } from "./reply.ts";
import { renderRequest } from "./request.ts";

/** One Chat Completions request. A vendor says where it goes, and writes the fields on which servers disagree. */
export function completeChat(
  request: ModelRequest,
  io: ModelIo,
  { endpoint, fields }: { endpoint: Endpoint; fields: object },
): Promise<ModelReply> {
  const json = renderRequest(request, fields);
  return exchange(endpoint, { path: "/chat/completions", json }, io, (response) =>
    readReply(response, request.tools, io, endpoint),
  );
}
