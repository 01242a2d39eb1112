import { AbstractChat, DefaultChatTransport, lastAssistantMessageIsCompleteWithApprovalResponses } from "ai";

/** The AI SDK's own client, with the state that `useChat` would give it. */
export class UiChat extends AbstractChat {
  constructor({ api, fetch = undefined, headers = {}, messages = [], id = "chat", ...init }) {
    const state = {
      status: "ready",
      error: undefined,
      messages,
      pushMessage: (message) => (state.messages = [...state.messages, structuredClone(message)]),
      popMessage: () => (state.messages = state.messages.slice(0, -1)),
      replaceMessage: (index, message) => (state.messages = state.messages.with(index, structuredClone(message))),
      snapshot: (value) => structuredClone(value),
    };
    super({
      id,
      state,
      transport: new DefaultChatTransport({ api, fetch, headers }),
      sendAutomaticallyWhen: lastAssistantMessageIsCompleteWithApprovalResponses,
      ...init,
    });
  }

  /** The parts of one type, from all messages. */
  partsOf(type) {
    return this.messages.flatMap(({ parts }) => parts).filter((part) => part.type === type);
  }

  /** Each message's text. */
  get texts() {
    return this.messages.map(({ parts }) => parts.map((part) => (part.type === "text" ? part.text : "")).join(""));
  }
}
