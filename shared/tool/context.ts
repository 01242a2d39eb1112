import type { FilePart } from "../conversation/content.ts";
import type { Caller, ConversationKey, Env } from "../runtime/identity.ts";
import type { Platform } from "../runtime/platform.ts";
import type { Disk } from "../store/store.ts";
import type { Json } from "../util/json.ts";
import type { Answer, QuestionInit } from "./question.ts";

/** The second argument of `execute`, `when` and `check`. */
export interface ToolContext<Deps = undefined> {
  /** What the tool's `setup` returned. */
  deps: Deps;
  env: Env;
  /** Who sent the message that led to this call, however long ago. */
  caller: Caller;
  conversation: ConversationKey;
  platform: Platform["name"];
  /** The same whenever this step of this call runs again. Pass it to APIs that take one. */
  idempotencyKey: string;
  /** Aborts on timeout and on cancel. */
  signal: AbortSignal;
  /** Tells attached clients how far the call has come. It is not stored, and the model does not see it. */
  progress(update: Json): void;
  /** Small values of the conversation's owner, kept across conversations. */
  state: UserState;
  /** The files of the conversation's owner, on R2 or S3. Absent when the deployment has no bucket. */
  disk: Disk | undefined;
  /** The files that users and tools have put into this conversation, oldest first. */
  attachments: {
    list(): FilePart[];
    read(id: string): Promise<Uint8Array<ArrayBuffer>>;
  };
  /** Present when the call is entered again with the answer to the `question()` that it returned. */
  answer?: Answer;
  /** Asks a person and waits, while the invocation lasts. Returning a `question()` can wait for days, so prefer that. */
  ask(question: QuestionInit): Promise<Answer>;
}

export interface UserState {
  get<Value extends Json>(name: string): Promise<Value | undefined>;
  /** `undefined` clears the value. */
  set(name: string, value: Json | undefined): Promise<void>;
  /** Changes a value atomically. `change` runs again if someone else wrote in between. */
  update<Value extends Json>(
    name: string,
    change: (value: Value | undefined) => Value | undefined,
  ): Promise<Value | undefined>;
}
