import { type Api, demand, sse } from "./api.ts";
import { chat, writeChat } from "./chat.ts";
import { readChat } from "./chat-request.ts";

const key = "sk-stand-in-deepseek";

/** Chat Completions with DeepSeek's own rules, and a model that takes only text. */
export const deepseek: Api = {
  ...chat,
  name: "DeepSeek",
  model: "deepseek/deepseek-v4-pro",
  env: (url) => ({ DEEPSEEK_BASE_URL: url, DEEPSEEK_API_KEY: key }),
  read(request) {
    const { body, headers } = request;
    demand(headers.authorization === `Bearer ${key}`, "Authentication Fails.", "auth");
    const seen = readChat(request);
    demand(!seen.items.some(({ type }) => type === "file"), "unknown variant `image_url`, expected `text`");
    demand(!body.tools?.some((tool) => tool.function.strict), "Strict mode needs the beta endpoint.");
    demand([undefined, "low", "high", "max"].includes(body.reasoning_effort), "Invalid reasoning_effort.");
    const format = body.response_format?.type;
    demand(format !== "json_schema", "This response_format type is unavailable now.");
    demand(!format || /json/i.test(JSON.stringify(body.messages)), "Prompt must contain the word 'json'.");
    if (body.thinking?.type === "disabled") return seen;
    demand(
      seen.toolChoice === "auto" || seen.toolChoice === "none",
      "Thinking mode does not support this tool_choice.",
    );
    demand(
      !body.tools ||
        body.messages.every(({ role, reasoning_content }) => role !== "assistant" || reasoning_content != null),
      "The `reasoning_content` in the thinking mode must be passed back to the API.",
    );
    return seen;
  },
  write: (reply, seen) => writeChat(reply, seen, "reasoning_content"),
  streamError: `${sse({ choices: [{ index: 0, delta: {}, finish_reason: "insufficient_system_resource" }] })}data: [DONE]\n\n`,
  can: { ...chat.can, images: false, parallelSwitch: false, cacheWrites: false },
};
