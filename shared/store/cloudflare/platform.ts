import type { KVNamespace, R2Bucket } from "@cloudflare/workers-types";
import { type ConversationKey, type Env, keyToText } from "../../runtime/identity.ts";
import type { Email, Platform } from "../../runtime/platform.ts";
import { Problem } from "../../util/problem.ts";
import type { LogStore, StoredCommit } from "../store.ts";
import { kvAttachments, kvListings, r2Disk } from "./buckets.ts";
import type { LogObject, UserValues } from "./objects.ts";

type Namespace<Stub> = { getByName(name: string): Stub };

interface Bindings {
  CONVERSATIONS: Namespace<LogObject & { fetch(request: Request): Promise<Response> }>;
  USER_VALUES: Namespace<UserValues>;
  STORE: KVNamespace;
  DISK?: R2Bucket;
  EMAIL?: { send(email: Email): Promise<unknown> };
}

export function bindingsOf(env: Env): Bindings {
  const missing = ["CONVERSATIONS", "USER_VALUES", "STORE"].filter((name) => !env[name]);
  if (missing.length > 0)
    throw new Problem("not_configured", `The wrangler config lacks the bindings ${missing.join(", ")}.`);
  return env as unknown as Bindings;
}

/** Inside a conversation's own object, `home` is its log, which is then reached without RPC. */
export function cloudflarePlatform(
  env: Env,
  home?: { isHome(key: ConversationKey): boolean; log: LogStore },
): Platform {
  const { CONVERSATIONS, USER_VALUES, STORE, DISK, EMAIL } = bindingsOf(env);
  const remote = remoteLog(CONVERSATIONS);
  const logOf = (key: ConversationKey) => (home?.isHome(key) ? home.log : remote);
  return {
    name: "cloudflare",
    env,
    store: {
      log: {
        liveInterval: remote.liveInterval,
        read: (key, from) => logOf(key).read(key, from),
        append: (key, commit, wakeAt, hint) => logOf(key).append(key, commit, wakeAt, hint),
        sync: home?.log.sync?.bind(home.log),
        erase: (key, position) => logOf(key).erase(key, position),
        publish: (key, chunk) => logOf(key).publish(key, chunk),
        watch: (key, cursor, signal) => logOf(key).watch(key, cursor, signal),
      },
      attachments: kvAttachments(STORE),
      listings: kvListings(STORE),
      values: {
        get: (owner, name) => USER_VALUES.getByName(owner).get(name),
        set: (owner, name, value, version) => USER_VALUES.getByName(owner).set(name, value, version),
      },
    },
    disk: DISK && r2Disk(DISK),
    sendEmail: EMAIL && (async (email) => void (await EMAIL.send(email))),
  };
}

function remoteLog(conversations: Bindings["CONVERSATIONS"]): LogStore {
  // A stub belongs to the request that made it, so none is kept.
  const objectOf = (key: ConversationKey) => conversations.getByName(keyToText(key));
  return {
    liveInterval: 20,
    async read(key, from) {
      let commits: StoredCommit[] = [];
      for (let next = from; ; ) {
        const page = await objectOf(key).read(key, next);
        commits = commits.concat(page.commits);
        next = (page.commits.at(-1)?.position ?? page.end) + 1;
        if (next >= page.end) return commits;
      }
    },
    append: (key, commit, wakeAt) => objectOf(key).append(key, commit, wakeAt),
    erase: (key, position) => objectOf(key).erase(key, position),
    publish: (key, chunk) => objectOf(key).publish(key, chunk),
    async watch(key, cursor, signal) {
      if (signal.aborted) return [];
      const { promise, resolve } = Promise.withResolvers<string[]>();
      const giveUp = () => resolve([]);
      signal.addEventListener("abort", giveUp);
      return Promise.race([objectOf(key).watch(key, cursor), promise]).finally(() =>
        signal.removeEventListener("abort", giveUp),
      );
    },
  };
}
