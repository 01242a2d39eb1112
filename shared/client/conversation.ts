import type { UiMessage } from "../chat/protocol.ts";
import { subscribe } from "./events.ts";
import { type ApiRequest, headerText, segment, type Transport } from "./transport.ts";
import type { Abortable, Accepted, ConversationEvent, ConversationView, OutgoingMessage } from "./types.ts";

/** Seconds for one request to wait, which is less than gateways allow. */
const wait = 25;

interface Reading extends Abortable {
  /** Gives only so many of the latest messages. */
  last?: number;
}

/** One conversation. It exists from its first message on. */
export class ConversationClient {
  readonly id: string;
  readonly #owner: string | undefined;
  readonly #transport: Transport;

  constructor(transport: Transport, id: string, owner: string | undefined) {
    this.id = id;
    this.#owner = owner;
    this.#transport = transport;
  }

  /** Resolves once the message is stored, before it is answered. */
  async send(message: string | OutgoingMessage, { signal }: Abortable = {}): Promise<Accepted> {
    return this.#transport.json(this.#posting(message, signal));
  }

  /** Sends a message, and gives the conversation once its turn has ended or paused. `text` is the answer to it. */
  async ask(message: string | OutgoingMessage, { signal, last }: Reading = {}): Promise<ConversationView> {
    const { messageId } = await this.send(message, { signal });
    const request = this.#request("", { query: { message: messageId, wait, last }, signal });
    for (;;) {
      const { isAnswered, view } = await this.#transport.read(request, async (response) => ({
        isAnswered: response.status === 200,
        view: await response.json(),
      }));
      if (isAnswered) return view;
    }
  }

  /** Sends a message once iteration starts, and gives its turn's events. The last is `status`, or `deleted`. */
  async *stream(message: string | OutgoingMessage, { signal }: Abortable = {}): AsyncGenerator<ConversationEvent> {
    const posting = this.#posting(message, signal);
    let turn: string | undefined;
    const events = subscribe(this.#transport, {
      request: (last) =>
        turn ? this.#request("/events", { query: { message: turn, after: last?.id }, signal }) : posting,
      isLast: ({ type }) => type === "status",
    });
    for await (const event of events) {
      if (event.type === "turn") turn = event.messageId;
      yield event;
    }
  }

  /**
   * Follows the conversation from its start, from after an event's `id`, or from `"now"`. With `until: "settled"` it ends
   * once nothing is running.
   */
  events({
    after,
    until,
    signal,
  }: Abortable & { after?: string; until?: "settled" } = {}): AsyncGenerator<ConversationEvent> {
    return subscribe(this.#transport, {
      request: (last) => this.#request("/events", { query: { after: last?.id ?? after, until }, signal }),
      isLast: (event) => until !== undefined && event.type === "status" && event.status !== "running",
    });
  }

  async get({ last, signal }: Reading = {}): Promise<ConversationView> {
    return this.#transport.json(this.#request("", { query: { last }, signal }));
  }

  /** The conversation in the shape that `useChat` takes. Give the AI SDK's `UIMessage` as the type. */
  async uiMessages<Message = UiMessage>({ signal }: Abortable = {}): Promise<Message[]> {
    const request = { path: `chat/${segment(this.id)}`, query: { owner: this.#owner }, signal };
    return (await this.#transport.json<{ messages: Message[] }>(request)).messages;
  }

  /** Gives the conversation once it is no longer running. */
  async wait({ last, signal }: Reading = {}): Promise<ConversationView> {
    for (;;) {
      const view = await this.#transport.json<ConversationView>(this.#request("", { query: { wait, last }, signal }));
      if (view.status !== "running") return view;
    }
  }

  /** Stops the current turn, and withdraws its approvals. */
  async cancel({ last, signal }: Reading = {}): Promise<ConversationView> {
    return this.#transport.json(this.#request("/cancel", { method: "POST", query: { last }, signal }));
  }

  /** Resumes a turn that failed. */
  async retry({ last, signal }: Reading = {}): Promise<ConversationView> {
    return this.#transport.json(this.#request("/retry", { method: "POST", query: { last }, signal }));
  }

  async delete({ signal }: Abortable = {}): Promise<void> {
    await this.#transport.read(this.#request("", { method: "DELETE", signal }), () => {});
  }

  async download(attachmentId: string, { signal }: Abortable = {}): Promise<Blob> {
    const request = this.#request(`/attachments/${segment(attachmentId)}`, { signal });
    return this.#transport.read(request, (response) => response.blob());
  }

  #request(suffix: string, request: Omit<ApiRequest, "path">): ApiRequest {
    const path = `conversations/${segment(this.id)}${suffix}`;
    return { ...request, path, query: { ...request.query, owner: this.#owner } };
  }

  #posting(message: string | OutgoingMessage, signal: AbortSignal | undefined): ApiRequest {
    const outgoing: OutgoingMessage = typeof message === "string" ? { text: message } : message;
    const { files = [], idempotencyKey = randomKey(), ...fields } = outgoing;
    const body = files.length > 0 ? toForm(fields, files) : fields;
    return this.#request("/messages", {
      method: "POST",
      headers: { "Idempotency-Key": headerText("idempotencyKey", idempotencyKey) },
      body,
      signal,
    });
  }
}

/** Pages served over plain HTTP have no `crypto.randomUUID`. */
const randomKey = (): string => crypto.getRandomValues(new Uint32Array(4)).join("-");

function toForm(fields: object, files: File[]): FormData {
  const form = new FormData();
  form.set("message", JSON.stringify(fields));
  for (const file of files) form.append("file", file);
  return form;
}
