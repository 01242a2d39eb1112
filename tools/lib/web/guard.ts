import ipaddr from "ipaddr.js";
import type { ToolContext } from "toolround";
import { lookUp } from "../dns.ts";
import { onWorkers } from "../platform.ts";

export interface Outgoing {
  method?: string;
  headers?: Record<string, string>;
  body?: Uint8Array<ArrayBuffer>;
}

/** How tools reach the web. Replace it to go through a proxy, or in a test. */
export interface Network {
  /** Every address of a host. */
  resolve(host: string, context: ToolContext): Promise<string[]>;
  /** Sends one request, to one of the addresses that were checked, and follows no redirect. */
  send(url: URL, request: Outgoing & { signal: AbortSignal }, addresses: string[]): Promise<Response>;
}

const internet: Network = {
  async resolve(host, context) {
    const replies = await Promise.all([lookUp(host, "A", context), lookUp(host, "AAAA", context)]);
    return replies.flatMap(({ answers }) => answers.map(({ data }) => data));
  },
  async send(url, request, addresses) {
    // A Worker cannot choose the address, but Cloudflare gives its `fetch` no private network to reach.
    if (onWorkers()) return fetch(url, { ...request, redirect: "manual" });
    const { sendTo } = await import("./send-to.ts");
    return sendTo(addresses, url, request);
  },
};

const LOCAL_NAME = /(^[^.]*|\.(localhost|local|internal|home\.arpa))\.?$/;
const MAX_REDIRECTS = 10;

function isPublic(text: string): boolean {
  if (!ipaddr.isValid(text)) return false;
  const address = ipaddr.process(text);
  return address.range() === "unicast" && (address.kind() === "ipv4" || address.match(ipaddr.parseCIDR("2000::/3")));
}

export function webAddress(text: string, base?: URL): URL {
  const url = URL.parse(text, base);
  if (!url || !/^https?:$/.test(url.protocol)) throw new Error(`"${text}" is not an http or https URL.`);
  if (url.username || url.password) throw new Error("A URL cannot hold a user name or a password.");
  return url;
}

/** Requests that reach only public addresses, for the length of one tool call. */
export function publicWeb(context: ToolContext, network: Network = internet) {
  const resolved = new Map<string, Promise<string[]>>();

  async function check({ hostname }: URL): Promise<string[]> {
    const host = hostname.replace(/^\[|\]$/g, "");
    const refusal = new Error(`${hostname} is not on the public internet.`);
    const literal = ipaddr.isValid(host);
    if (!literal && LOCAL_NAME.test(host)) throw refusal;
    const pending = literal ? Promise.resolve([host]) : (resolved.get(host) ?? network.resolve(host, context));
    resolved.set(host, pending);
    const addresses = await pending;
    if (addresses.length === 0) throw new Error(`${hostname} has no address.`);
    if (!addresses.every(isPublic)) throw refusal;
    return addresses;
  }

  const send = async (url: URL, request: Outgoing) =>
    network.send(url, { ...request, signal: context.signal }, await check(url));

  /** Follows redirects, and checks each of them. */
  async function get(start: URL, headers: Record<string, string>) {
    for (let url = start, hops = 0; hops <= MAX_REDIRECTS; hops++) {
      const response = await send(url, { headers });
      const location = response.headers.get("location");
      if (!location || response.status < 300 || response.status > 399) return { url, response };
      await response.body?.cancel();
      url = webAddress(location, url);
    }
    throw new Error(`${start.href} redirects more than ${MAX_REDIRECTS} times.`);
  }

  return { send, get };
}

export type PublicWeb = ReturnType<typeof publicWeb>;
