import type { Responses } from "openai/resources/responses/responses";
import { brokenStream, parseReply, readEvents } from "../common/response.ts";
import type { ModelIo } from "../provider.ts";
import { type Endpoint, failureOf } from "./failure.ts";
import { paragraphBreak } from "./reply.ts";

/** Passes deltas on, and gives the response that a request without streaming would have had. */
export async function readStream(stream: Response, io: ModelIo, endpoint: Endpoint): Promise<Responses.Response> {
  const items: Responses.ResponseOutputItem[] = [];
  let response: Responses.Response | undefined;
  await readEvents(stream, io, (data) => {
    if (data === "[DONE]") return;
    const event = parseReply<Responses.ResponseStreamEvent>(data);
    switch (event.type) {
      case "response.output_text.delta":
      case "response.refusal.delta":
        return io.onDelta("text", event.delta);
      case "response.reasoning_summary_part.added":
        return event.summary_index > 0 && io.onDelta("reasoning", paragraphBreak);
      case "response.reasoning_summary_text.delta":
      case "response.reasoning_text.delta":
        return io.onDelta("reasoning", event.delta);
      case "response.output_item.done":
        items[event.output_index] = event.item;
        return;
      case "response.completed":
      case "response.incomplete":
      case "response.failed":
        response = event.response;
        return;
      case "error":
        // The service nests the error, though its types say otherwise.
        throw failureOf(endpoint, "error" in event ? event.error : event);
    }
  });
  if (!response) throw brokenStream(endpoint.provider);
  // The encrypted reasoning to send back is that of each item's own event.
  return { ...response, output: Object.values({ ...response.output, ...items }) as Responses.ResponseOutputItem[] };
}
