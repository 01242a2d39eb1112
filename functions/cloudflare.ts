import { wakeTime } from "../shared/conversation/due.ts";
import { runRound } from "../shared/round/round.ts";
import type { App } from "../shared/runtime/app.ts";
import { type Caller, type ConversationKey, type Env, keyToText } from "../shared/runtime/identity.ts";
import { createRuntime, logToConsole, type Runtime } from "../shared/runtime/runtime.ts";
import { LogObject, UserValues } from "../shared/store/cloudflare/objects.ts";
import { bindingsOf, cloudflarePlatform } from "../shared/store/cloudflare/platform.ts";
import { stackOf } from "../shared/util/errors.ts";
import { createApp } from "./app.ts";
import type { AppOptions } from "./http/context.ts";

/** An alarm may run for 15 minutes. */
const alarmTime = 14.5 * 60_000;
const pauseAfterError = 5000;
/** Set by the Worker on what it forwards. An object cannot be reached from outside. */
const forwardedHeader = "Toolround-Forwarded";

/** What a conversation's object tells the app in place of a Worker's variables. */
interface Visit {
  runtime: Runtime;
  caller: Caller;
}

export interface WorkerExports {
  worker: ReturnType<typeof createApp>;
  Conversation: typeof LogObject;
  UserValues: typeof UserValues;
}

/** The Worker and its Durable Objects. `worker` is a Hono app, so it can also be mounted in another. */
export function createWorker(app: App, options: Pick<AppOptions, "authenticate"> = {}): WorkerExports {
  const runtimes = new WeakMap<Env, Runtime>();

  const worker = createApp({
    ...options,
    runtime({ env }) {
      const runtime = runtimes.get(env) ?? createRuntime(app, cloudflarePlatform(env));
      runtimes.set(env, runtime);
      return runtime;
    },
    forward({ env }, key, caller, request) {
      request.headers.set(forwardedHeader, encodeURIComponent(JSON.stringify({ key, caller })));
      return bindingsOf(env).CONVERSATIONS.getByName(keyToText(key)).fetch(request);
    },
  });

  let atHome: typeof worker | undefined;

  /** Hosts one conversation's rounds and requests beside its log. Evicting it changes nothing but speed. */
  class Conversation extends LogObject {
    #home: { key: ConversationKey; runtime: Runtime } | undefined;
    #failures = 0;

    #runtimeFor(key: ConversationKey): Runtime {
      const isHome = ({ owner, id }: ConversationKey) => id === key.id && owner === key.owner;
      this.#home ??= { key, runtime: createRuntime(app, cloudflarePlatform(this.env, { isHome, log: this.log })) };
      return this.#home.runtime;
    }

    async fetch(request: Request): Promise<Response> {
      const { key, caller } = JSON.parse(decodeURIComponent(request.headers.get(forwardedHeader) ?? ""));
      atHome ??= createApp({
        runtime: ({ env }) => env.runtime,
        authenticate: ({ env }) => env.caller,
        isForwarded: true,
      });
      return atHome.fetch(request, { runtime: this.#runtimeFor(key), caller } satisfies Visit);
    }

    async alarm(): Promise<void> {
      const key = this.#home?.key ?? this.log.storedKey();
      if (!key) return;
      const end = this.log.end;
      try {
        const runtime = this.#runtimeFor(key);
        await runRound(runtime, key, { deadline: Date.now() + alarmTime });
        this.#failures = 0;
        if (this.log.end > end) return;
        // An early alarm is used up, though no commit has replaced its wake time.
        const wakeAt = wakeTime((await runtime.open(key)).conversation.agenda, runtime.settings.retention);
        if (wakeAt !== undefined && this.log.end === end)
          await this.ctx.storage.setAlarm(Math.max(wakeAt, Date.now() + 1));
      } catch (error) {
        // Cloudflare gives up on an alarm that throws six times.
        logToConsole({ level: "error", event: "round_failed", conversation: key, error: stackOf(error) });
        await this.ctx.storage.setAlarm(Date.now() + pauseAfterError * 2 ** Math.min(this.#failures++, 6));
      }
    }
  }

  return { worker, Conversation, UserValues };
}
