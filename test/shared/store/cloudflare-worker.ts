import { LogObject, UserValues } from "../../../shared/store/cloudflare/objects.ts";
import { cloudflarePlatform } from "../../../shared/store/cloudflare/platform.ts";

export class Conversation extends LogObject {}
export { UserValues };

/** Calls one method of the adapter, inside workerd. Bytes travel as the body, and all else as JSON. */
export default {
  async fetch(request, env) {
    const { store, disk } = cloudflarePlatform(env);
    const [, part, method] = new URL(request.url).pathname.split("/");
    const key = request.headers.get("key");
    const args = key
      ? [decodeURIComponent(key), await request.bytes()]
      : (await request.json()).map((arg) => arg ?? undefined);
    const result = await { ...store, disk }[part][method](...args, ...(method === "watch" ? [request.signal] : []));
    return result instanceof Uint8Array || result instanceof ReadableStream
      ? new Response(result, { headers: { bytes: "true" } })
      : Response.json({ result });
  },
};
