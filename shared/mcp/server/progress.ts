import type { ServerContext } from "@modelcontextprotocol/server";
import { type FollowOptions, follow } from "../../conversation/follow.ts";
import type { Log } from "../../conversation/log.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import { isRecord, type Json } from "../../util/json.ts";

/** Passes a tool's updates on to a client that asked for them, until the returned function is called. */
export function relayProgress(
  runtime: Runtime,
  log: Log,
  options: Pick<FollowOptions, "viewer" | "turn">,
  request: ServerContext["mcpReq"],
): () => void {
  const progressToken = request._meta?.progressToken;
  const stop = new AbortController();
  async function relay() {
    let progress = -1;
    for await (const batch of follow(runtime, log, { ...options, signal: stop.signal }))
      for (const { event } of batch) {
        if (event.type !== "progress") continue;
        const report = reportOf(event.update, progress);
        progress = report.progress;
        await request.notify({ method: "notifications/progress", params: { progressToken, ...report } });
      }
  }
  // A lost update does the call no harm.
  if (progressToken !== undefined) relay().catch(() => {});
  return () => stop.abort();
}

/** An update is any JSON, and MCP wants a number that rises. */
function reportOf(update: Json, before: number): { progress: number; total?: number; message?: string } {
  const { progress, total, message } = isRecord(update) ? update : ({} as Record<string, unknown>);
  if (typeof progress !== "number" || progress <= before)
    return { progress: before + 1, message: typeof update === "string" ? update : JSON.stringify(update) };
  return { progress, ...(typeof total === "number" && { total }), ...(typeof message === "string" && { message }) };
}
