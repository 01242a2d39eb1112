import { randomUUID } from "node:crypto";
import {
  type ApprovalView,
  type ConversationClient,
  type ConversationEvent,
  type Status,
  ToolroundError,
} from "../../../shared/client/index.ts";
import { approvalText } from "../approval-text.ts";
import { ask } from "./ask.ts";
import type { Keyboard } from "./keyboard.ts";
import { note } from "./screen.ts";
import type { Server } from "./server.ts";
import { eventPrinter, picksText } from "./show-events.ts";
import { fetchTools } from "./tool-list.ts";

export const exitCodes = { answered: 0, failed: 1, waiting: 3, cancelled: 130 };

type Outcome = keyof typeof exitCodes;

/** One conversation at the terminal. Without a keyboard there is nobody to ask. */
export class Dialogue {
  readonly #server: Server;
  readonly #keyboard: (() => Keyboard) | undefined;
  readonly #conversation: ConversationClient;
  readonly #print: (event: ConversationEvent) => void;
  readonly #pending = new Map<string, ApprovalView>();
  /** Approvals that earlier turns left waiting. They hold up no later turn. */
  readonly #leftWaiting = new Set<string>();
  /** The last event shown. */
  #after: string | undefined;
  #outcome: Outcome = "answered";
  #awaitsPicks = false;

  constructor(server: Server, keyboard: (() => Keyboard) | undefined) {
    this.#server = server;
    this.#keyboard = keyboard;
    this.#conversation = server.client.conversation(`terminal-${randomUUID()}`);
    this.#print = eventPrinter(server);
  }

  /** Sends a message and sees its turn through. The signal cancels the turn. */
  async say(text: string, signal: AbortSignal): Promise<Outcome> {
    for (const id of this.#pending.keys()) this.#leftWaiting.add(id);
    // Not aborted, since a cancel that overtook its message would leave the turn running.
    await this.#conversation.send({ ...this.#server.message, text, unattended: !this.#keyboard });
    try {
      while ((await this.#follow(signal)) === "waiting") if (!(await this.#attend(signal))) return "waiting";
      return this.#outcome;
    } catch (error) {
      if (signal.aborted) return this.#cancel().then(() => "cancelled");
      if (!this.#server.isLocal) note(`The turn may go on, in the conversation ${this.#conversation.id}.`, "yellow");
      throw error;
    }
  }

  async #cancel(): Promise<void> {
    try {
      await this.#conversation.cancel({ last: 0 });
      await this.#follow();
    } catch (error) {
      // Unless this process holds the keyboard, the terminal sends Ctrl-C to workerd too.
      if (!this.#server.isLocal) throw error;
      note("Stopped. A call that was running may have had some effect.", "yellow");
    }
  }

  /** Shows events until nothing runs. */
  async #follow(signal?: AbortSignal): Promise<Status | undefined> {
    let status: Status | undefined;
    for await (const event of this.#conversation.events({ after: this.#after, until: "settled", signal })) {
      if (event.type === "deleted")
        throw new ToolroundError({ code: "not_found", detail: "The conversation was deleted." });
      if (event.type === "status") status = event.status;
      await this.#show(event);
    }
    return status;
  }

  async #show(event: ConversationEvent): Promise<void> {
    this.#after = event.id;
    if (event.type === "turn") [this.#outcome, this.#awaitsPicks] = ["answered", this.#server.verbose];
    if (event.type === "approval") this.#pending.set(event.approval.id, event.approval);
    if (event.type === "decision") this.#pending.delete(event.approval.id);
    if (event.type === "warning" && ["output_limit", "refusal"].includes(event.warning.code)) this.#outcome = "failed";
    if (event.type === "end" && event.status !== "finished") this.#outcome = "failed";
    if (event.type === "message" && event.message.role === "assistant" && this.#awaitsPicks) {
      this.#awaitsPicks = false;
      if (!event.message.tools) await this.#showUnfiltered();
    }
    this.#print(event);
  }

  /** With the filter off, the log records no picks. */
  async #showUnfiltered(): Promise<void> {
    note(picksText((await fetchTools(this.#server)).flatMap(({ name, usable }) => (usable ? name : []))));
  }

  /** Gets one pending approval decided. Gives false if it is left waiting. */
  async #attend(signal: AbortSignal): Promise<boolean> {
    const pending = [...this.#pending.values()].filter(({ id }) => !this.#leftWaiting.has(id));
    if (pending.length === 0) return false;
    const own = pending.find(({ approvers }) => approvers.length === 0);
    if (own && this.#keyboard) {
      const verdict = await ask(this.#keyboard(), own, signal);
      signal.throwIfAborted();
      await this.#server.client.decide(own.id, verdict).catch(tolerateRefusal);
      return true;
    }
    const { url, isLocal } = this.#server;
    const approvers = [...new Set(pending.flatMap((approval) => approval.approvers))].join(", ");
    for (const approval of pending) console.error(`\n${approvalText(approval)}\n`);
    if (isLocal && !this.#keyboard) {
      note(`This is for ${approvers} to decide, and the local server ends now, so it will not run.`, "yellow");
      return false;
    }
    note(`Waiting for ${approvers} to decide.`, "yellow");
    if (url) note(`The operator can too: toolround approvals approve ${pending[0]?.id} --url ${url}`);
    else note('To decide it yourself, run with TOOLROUND_API_KEY set, and use "toolround approvals".');
    return this.#keyboard ? this.#awaitChange(this.#keyboard(), signal) : false;
  }

  async #awaitChange(keyboard: Keyboard, signal: AbortSignal): Promise<boolean> {
    const done = new AbortController();
    const either = AbortSignal.any([signal, done.signal]);
    const changed = async () => {
      for await (const event of this.#conversation.events({ after: this.#after, signal: either }))
        if (event.type !== "status") break;
      return true;
    };
    await keyboard.discardTyped();
    const left = keyboard.readLine("Enter stops waiting, and Ctrl-C cancels. ", { signal: either }).then(() => false);
    const hasChanged = await Promise.race([changed(), left]).finally(() => done.abort());
    signal.throwIfAborted();
    return hasChanged;
  }
}

/** After a refused form the question comes again, and after another's decision the turn goes on. */
function tolerateRefusal(error: unknown): void {
  const tolerated = ["invalid_arguments", "already_decided", "approval_expired"];
  if (!(error instanceof ToolroundError && tolerated.includes(error.code))) throw error;
  note(error.message, "yellow");
}
