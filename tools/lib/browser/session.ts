import type { ToolContext } from "toolround";
import { type Network, publicWeb } from "../web/guard.ts";
import { type Cdp, cdpOver } from "./cdp.ts";
import { connect } from "./endpoint.ts";
import { attach, type Tab } from "./tab.ts";
import { NO_NETWORK } from "./traffic.ts";

/** Each conversation has a browser context, with cookies and storage of its own. Its owner's state remembers which. */
type Session = { conversation: string; browserId: string | null; browserContextId: string; targetId: string };

const STATE = "browser-sessions";
const SESSIONS_PER_USER = 5;
const PATIENCE_MILLISECONDS = 10_000;

const queues = new Map<string, Promise<unknown>>();

interface Options {
  network?: Network;
  /** Whether to start a session if there is none. */
  start?: boolean;
  acceptDialogs?: boolean;
}

/** Lends the conversation's tab to `use`. Calls that a model makes together take turns. */
export function withTab<Result>(
  context: ToolContext,
  options: Options,
  use: (tab: Tab) => Promise<Result>,
): Promise<Result> {
  const key = JSON.stringify(context.conversation);
  const result = Promise.resolve(queues.get(key)).then(() => lend(context, options, use));
  const turn: Promise<unknown> = result.catch(() => {}).then(() => queues.get(key) === turn && queues.delete(key));
  queues.set(key, turn);
  return result;
}

async function lend<Result>(context: ToolContext, options: Options, use: (tab: Tab) => Promise<Result>) {
  const gone = new Error("No page is open, or the browser's session has ended. Visit a page with browser_tool first.");
  const kept = (await context.state.get<Session[]>(STATE))?.find(
    ({ conversation }) => conversation === context.conversation.id,
  );
  if (!kept && !options.start) throw gone;

  const done = new AbortController();
  const signal = AbortSignal.any([context.signal, done.signal]);
  const { socket, browserId } = await connect(context.env, signal, kept?.browserId ?? undefined);
  const cdp = cdpOver(socket, signal);
  try {
    signal.throwIfAborted();
    const { targetInfos } = await cdp.send("Target.getTargets");
    const alive = targetInfos.some(({ targetId }) => targetId === kept?.targetId) ? kept : undefined;
    if (!alive && !options.start) throw gone;
    const stuck = alive && options.start && !(await responds(cdp, alive.targetId));
    if (stuck) await cdp.send("Target.disposeBrowserContext", { browserContextId: alive.browserContextId });
    const session = alive && !stuck ? alive : await startSession(cdp, browserId);
    await remember(cdp, context, session);
    const popups = targetInfos.filter(
      ({ browserContextId, openerId }) => openerId && browserContextId === session.browserContextId,
    );
    await Promise.allSettled(popups.map(({ targetId }) => cdp.send("Target.closeTarget", { targetId })));

    const web = publicWeb({ ...context, signal }, options.network);
    const tab = await attach(cdp, session.targetId, web, options.acceptDialogs ?? false);
    return await use(tab).finally(() => tab.freeze().catch(() => {}));
  } finally {
    cdp.close();
    done.abort();
  }
}

/** A page in an endless loop would otherwise hold its conversation's browser for good. */
async function responds(cdp: Cdp, targetId: string): Promise<boolean> {
  const { sessionId } = await cdp.send("Target.attachToTarget", { targetId, flatten: true });
  const { promise, resolve } = Promise.withResolvers<boolean>();
  const timer = setTimeout(resolve, PATIENCE_MILLISECONDS, false);
  cdp.send("Runtime.evaluate", { expression: "0" }, sessionId).then(
    () => resolve(true),
    () => resolve(false),
  );
  return promise.finally(() => clearTimeout(timer));
}

async function startSession(cdp: Cdp, browserId: string | undefined) {
  const { browserContextId } = await cdp.send("Target.createBrowserContext", NO_NETWORK);
  await cdp.send("Browser.setDownloadBehavior", { behavior: "deny", browserContextId });
  const { targetId } = await cdp.send("Target.createTarget", { url: "about:blank", browserContextId });
  return { browserId: browserId ?? null, browserContextId, targetId };
}

/** Puts the session first among its owner's, and closes those that have been idle longest. */
async function remember(cdp: Cdp, { state, conversation }: ToolContext, session: Omit<Session, "conversation">) {
  let dropped: Session[] = [];
  await state.update<Session[]>(STATE, (sessions = []) => {
    const all = [
      { ...session, conversation: conversation.id },
      ...sessions.filter((other) => other.conversation !== conversation.id),
    ];
    dropped = all.splice(SESSIONS_PER_USER);
    return all;
  });
  await Promise.allSettled(
    dropped.map(({ browserContextId }) => cdp.send("Target.disposeBrowserContext", { browserContextId })),
  );
}
