import { instructions, toolApproval } from "bench:project";
import { createAnthropic } from "@ai-sdk/anthropic";
import { AIChatAgent } from "@cloudflare/ai-chat";
import { routeAgentRequest } from "agents";
import { convertToModelMessages, isStepCount, streamText } from "ai";
import { tools } from "./ai-tools.ts";

const model = createAnthropic({ apiKey: "mock" })("claude-sonnet-5-6");
const message = (role, parts) => ({ id: crypto.randomUUID(), role, parts });
const words = (text) => ({ type: "text", text });
const step = { type: "step-start" };

export class Conversation extends AIChatAgent {
  async onChatMessage() {
    const messages = await convertToModelMessages(this.messages);
    return streamText({
      model,
      instructions,
      tools,
      toolApproval,
      messages,
      stopWhen: isStepCount(25),
    }).toUIMessageStreamResponse();
  }

  // Its browser client would send the whole history with each message. This way costs it less.
  async onRequest(request) {
    const body = await request.json();
    if (request.url.endsWith("/seed")) await this.persistMessages(body.flatMap(messagesOf));
    else await this.saveMessages((messages) => [...messages, message("user", [words(body.text)])]);
    return Response.json({ text: this.messages.at(-1)?.parts.at(-1).text ?? "" });
  }
}

function messagesOf({ question, call, result, answer }) {
  const used = { type: `tool-${call.name}`, toolCallId: call.id, state: "output-available", input: call.input };
  return [
    message("user", [words(question)]),
    message("assistant", [step, { ...used, output: result }, step, words(answer)]),
  ];
}

export default { fetch: routeAgentRequest };
