import { resolveSettings, type Settings } from "../config/settings.ts";
import { Log } from "../conversation/log.ts";
import type { Store } from "../store/store.ts";
import type { App, CatalogTool } from "./app.ts";
import { type ConversationKey, type Env, keyToText } from "./identity.ts";
import { type Clock, type LogLine, type Platform, systemClock } from "./platform.ts";

import { redact } from "./redact.ts";

/** An app on a platform. It keeps only caches, so it can serve one invocation or many. */
export interface Runtime {
  app: App;
  platform: Platform;
  settings: Settings;
  env: Env;
  store: Store;
  clock: Clock;
  log(line: LogLine): void;
  /** The conversation's log, read to its end. */
  open(key: ConversationKey): Promise<Log>;
  findTool(name: string): CatalogTool | undefined;
}

/** Folded logs take a few times their stored size, and a Worker has 128 MB. */
const cacheLimits = { logs: 200, characters: 8_000_000 };

export function createRuntime(app: App, platform: Platform): Runtime {
  const { env, store, clock = systemClock, log: write = logToConsole } = platform;
  const log = (line: LogLine) =>
    write(typeof line.error === "string" ? { ...line, error: redact(env, line.error) } : line);
  const settings = resolveSettings(app.config, env, app.flags);
  const recent = new Map<string, Log>();
  let toolsByName: Map<string, CatalogTool> | undefined;

  async function open(key: ConversationKey): Promise<Log> {
    const name = keyToText(key);
    const opened = recent.get(name) ?? new Log(key, { store: store.log, clock, retention: settings.retention });
    recent.delete(name);
    recent.set(name, opened);
    await opened.refresh();
    evictOldest(recent);
    return opened;
  }

  function findTool(name: string): CatalogTool | undefined {
    toolsByName ??= new Map(app.tools.map((tool) => [tool.name, tool]));
    return toolsByName.get(name);
  }

  return { app, platform, settings, env, store, clock, log, open, findTool };
}

function evictOldest(recent: Map<string, Log>): void {
  let characters = 0;
  for (const log of recent.values()) characters += log.size;
  for (const [name, log] of recent) {
    if (recent.size === 1 || (recent.size <= cacheLimits.logs && characters <= cacheLimits.characters)) return;
    recent.delete(name);
    characters -= log.size;
  }
}

export function logToConsole(line: LogLine): void {
  console[line.level === "debug" ? "info" : line.level](JSON.stringify(line));
}
