import { Problem } from "../../shared/util/problem.ts";
import type { ApiContext } from "../http/context.ts";
import { parseJson, readBytes } from "../http/input.ts";

export async function answerMcp(c: ApiContext): Promise<Response> {
  const runtime = c.get("runtime");
  const { app, settings } = runtime;
  if (!app.mcp || !settings.mcp) throw new Problem("not_found", "Set `mcp: true` in the config to serve tools here.");

  // The Host header proves nothing, since a page can make its own name lead to this address.
  const origin = c.req.header("Origin");
  const trusted = [URL.parse(settings.publicUrl ?? "")?.origin, ...(settings.cors?.origins ?? [])];
  if (origin !== undefined && !trusted.includes(origin) && !trusted.includes("*"))
    throw new Problem("forbidden", "This request comes from a page whose origin is not in cors.origins.");

  const { url, method, headers, signal } = c.req.raw;
  const body = method === "POST" ? parseJson(c, await readBytes(c, settings.limits.bodyBytes, "bodyBytes")) : undefined;
  const { serveMcp } = await app.mcp();
  const response = await serveMcp(runtime, c.get("caller"), new Request(url, { method, headers, signal }), body);
  return c.newResponse(response.body, response);
}
