import { textOf } from "../conversation/content.ts";
import type { Call } from "../conversation/history.ts";
import type { ModelReply } from "../providers/provider.ts";
import type { Model } from "../runtime/models.ts";
import type { Step } from "../runtime/telemetry.ts";
import type { JsonObject } from "../util/json.ts";
import type { Lease } from "./lease.ts";
import type { Ending } from "./record-ending.ts";

/** Where the conventions know a provider by another name. */
const providerNames: Record<string, string> = { bedrock: "aws.bedrock", gemini: "gcp.gemini" };

const common = ({ log, conversation }: Lease) => ({
  "gen_ai.conversation.id": log.key.id,
  "gen_ai.agent.name": conversation.history.agent,
});

export const roundSpan = (round: Lease): Step<void> => ({
  operation: "invoke_agent",
  subject: round.conversation.history.agent,
  attributes: { ...common(round), "toolround.round": round.id },
});

export const modelSpan = (round: Lease, { id, providerName }: Model): Step<ModelReply> => ({
  operation: "chat",
  subject: id,
  attributes: {
    ...common(round),
    "gen_ai.provider.name": providerNames[providerName] ?? providerName,
    "gen_ai.request.model": id,
  },
  outcome: ({ parts, stop, usage }) => ({
    attributes: {
      "gen_ai.response.finish_reasons": [stop],
      "gen_ai.usage.input_tokens": usage.input + usage.cacheRead + usage.cacheWrite,
      "gen_ai.usage.output_tokens": usage.output,
      "gen_ai.usage.cache_read.input_tokens": usage.cacheRead,
      "gen_ai.usage.cache_creation.input_tokens": usage.cacheWrite,
    },
    content: {
      "gen_ai.output.messages": JSON.stringify([
        { role: "assistant", parts: [{ type: "text", content: textOf(parts) }], finish_reason: stop },
      ]),
    },
  }),
});

export const toolSpan = (round: Lease, { part }: Call, input: JsonObject): Step<Ending | undefined> => ({
  operation: "execute_tool",
  subject: part.name,
  attributes: {
    ...common(round),
    "gen_ai.tool.name": part.name,
    "gen_ai.tool.call.id": part.id,
    "gen_ai.tool.type": "function",
  },
  outcome: (ending) => ({
    content: { "gen_ai.tool.call.arguments": JSON.stringify(input) },
    errorType: ending ? ("thrown" in ending ? "tool_error" : undefined) : "interrupted",
  }),
});
