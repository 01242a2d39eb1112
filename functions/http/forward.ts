import type { ConversationKey } from "../../shared/runtime/identity.ts";
import type { ApiContext } from "./context.ts";
import { isMultipart, readBytes } from "./input.ts";

/**
 * Lets the process that holds the conversation's log answer this request, where the platform has one. `path` is the route's
 * own, without what a host app has put before it.
 */
export async function forwardHome(
  c: ApiContext,
  key: ConversationKey,
  path: string,
  readBody?: () => Promise<BodyInit>,
): Promise<Response | undefined> {
  const forward = c.get("forward");
  if (!forward) return undefined;
  const { url, method, headers } = c.req.raw;
  const query = url.includes("?") ? url.slice(url.indexOf("?")) : "";
  const request = new Request(`http://conversation${path}${query}`, { method, headers, body: await readBody?.() });
  const response = await forward(c, key, c.get("caller"), request);
  // The headers of a fetched response are frozen, and middleware adds to them.
  return new Response(response.body, response);
}

/** Forwards a route's requests as they came. An upload stays where it is, because forwarding would hold its bytes twice. */
export function forwarding(locate: (c: ApiContext) => { key: ConversationKey; path: string }) {
  return async (c: ApiContext, next: () => Promise<void>) => {
    if (!c.get("forward") || isMultipart(c)) return next();
    const { key, path } = locate(c);
    const readBody = () => readBytes(c, c.get("runtime").settings.limits.bodyBytes, "bodyBytes");
    return forwardHome(c, key, path, c.req.method === "POST" ? readBody : undefined);
  };
}
