import { instructions, toolApproval } from "bench:project";
import { createAnthropic } from "@ai-sdk/anthropic";
import { generateText, isStepCount, streamText } from "ai";
import { serve } from "./serve.ts";

const model = createAnthropic({ apiKey: "mock" })("claude-sonnet-5-6");

/** The AI SDK's loop, over the given tools and a store with `load(id)` and `save(id, all, added)`. */
export function aiChat(tools, store) {
  const settings = { model, instructions, tools, toolApproval, stopWhen: isStepCount(25) };

  async function generate(id, history, message) {
    const messages = [...history, message];
    const { text, responseMessages } = await generateText({ ...settings, messages });
    store.save(id, [...messages, ...responseMessages], [message, ...responseMessages]);
    return text;
  }

  return serve({
    turn: (id, { text }) => generate(id, store.load(id), { role: "user", content: text }),
    approve(id) {
      const history = store.load(id);
      const { approvalId } = history.at(-1).content.find(({ type }) => type === "tool-approval-request");
      const content = [{ type: "tool-approval-response", approvalId, approved: true }];
      return generate(id, history, { role: "tool", content });
    },
    stream(id, { text }) {
      const message = { role: "user", content: text };
      const messages = [...store.load(id), message];
      const onFinish = ({ responseMessages }) =>
        store.save(id, [...messages, ...responseMessages], [message, ...responseMessages]);
      return streamText({ ...settings, messages, onFinish }).toUIMessageStreamResponse();
    },
    seed(id, turns) {
      const messages = turns.flatMap(({ question, call, result, answer }) => {
        const names = { toolCallId: call.id, toolName: call.name };
        return [
          { role: "user", content: question },
          { role: "assistant", content: [{ type: "tool-call", ...names, input: call.input }] },
          { role: "tool", content: [{ type: "tool-result", ...names, output: { type: "text", value: result } }] },
          { role: "assistant", content: [{ type: "text", text: answer }] },
        ];
      });
      store.save(id, messages, messages);
    },
  });
}
