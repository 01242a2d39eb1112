import { errorOf, hasType, isPassing, ToolroundError } from "./error.ts";
import type { Abortable } from "./types.ts";

export interface ClientOptions {
  /** Where the API is, with the path under which it is mounted. In a browser, a path alone will do. */
  url: string;
  /** The operator's key or a user's JWT. A function is asked before each request. */
  token?: string | (() => string | Promise<string>);
  /** With the operator's key, acts as this end user. */
  user?: string;
  headers?: Record<string, string>;
  /** How often in a row a request that is safe to repeat is tried again. Defaults to 5. */
  retries?: number;
  fetch?(url: string, init: RequestInit): Response | Promise<Response>;
}

export interface ApiRequest extends Abortable {
  method?: "POST" | "DELETE";
  path: string;
  query?: Record<string, string | number | undefined>;
  headers?: Record<string, string>;
  /** A form, or a value to send as JSON. */
  body?: object;
}

export class Transport {
  readonly #options: ClientOptions;

  constructor(options: ClientOptions) {
    this.#options = options;
  }

  json<Body>(request: ApiRequest): Promise<Body> {
    return this.read(request, async (response) => {
      if (!hasType(response, "application/json")) throw await errorOf(response);
      return response.json();
    });
  }

  /** Makes a request and reads its answer, again after a passing failure if that can do no harm. */
  async read<Body>(request: ApiRequest, read: (response: Response) => Body | Promise<Body>): Promise<Body> {
    const isRepeatable = !request.method || request.headers?.["Idempotency-Key"] !== undefined;
    for (let failures = 0; ; failures++) {
      const [url, init] = await this.#prepare(request);
      // Browsers refuse a `fetch` that is called as another object's method.
      const { fetch = globalThis.fetch } = this.#options;
      try {
        const response = await fetch(url, init);
        if (!response.ok) throw await errorOf(response);
        return await read(response);
      } catch (error) {
        await this.recover(error, isRepeatable ? failures : Number.POSITIVE_INFINITY, request.signal);
      }
    }
  }

  /** Waits until it is time for another try, or throws if there is to be none. */
  async recover(cause: unknown, failures: number, signal: AbortSignal | undefined): Promise<void> {
    signal?.throwIfAborted();
    const { url, retries = 5 } = this.#options;
    const error =
      cause instanceof ToolroundError
        ? cause
        : new ToolroundError({ code: "unreachable", detail: `The connection to ${url || "/"} failed.` }, { cause });
    if (failures >= retries || !isPassing(error)) throw error;
    const backoff = Math.min(100 * 2 ** failures, 5000) * (1 + Math.random());
    await sleep(error.retryAfter ? error.retryAfter * 1000 : backoff, signal);
  }

  async #prepare({ method, path, query = {}, body, signal, ...request }: ApiRequest): Promise<[string, RequestInit]> {
    const { url, token, user } = this.#options;
    const headers = new Headers({ ...this.#options.headers, ...request.headers });
    if (token) headers.set("Authorization", `Bearer ${typeof token === "string" ? token : await token()}`);
    // A missing user must not turn a user's request into the operator's, so the server is left to refuse it.
    if ("user" in this.#options) headers.set("Toolround-User", headerText("user", String(user ?? "")));
    const isJson = body && !(body instanceof FormData);
    if (isJson) headers.set("Content-Type", "application/json");
    const search = new URLSearchParams();
    for (const [name, value] of Object.entries(query)) if (value !== undefined) search.set(name, String(value));
    return [
      `${url.replace(/\/+$/, "")}/v1/${path}${search.size > 0 ? `?${search}` : ""}`,
      { method, headers, body: isJson ? JSON.stringify(body) : body, signal },
    ];
  }
}

function sleep(milliseconds: number, signal: AbortSignal | undefined): Promise<void> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(end, milliseconds);
    signal?.addEventListener("abort", end);
    function end() {
      clearTimeout(timer);
      signal?.removeEventListener("abort", end);
      if (signal?.aborted) reject(signal.reason);
      else resolve();
    }
  });
}

/** `Headers` would trim spaces, which could make two ids one, and cannot carry most letters. */
export function headerText(name: string, value: string): string {
  if (/^[ -~]*$/.test(value) && value === value.trim()) return value;
  const detail = `\`${name}\` must be printable ASCII, with no space at either end. Use encodeURIComponent on it.`;
  throw new ToolroundError({ code: "invalid_request", detail });
}

/** One segment of a path. A URL would resolve `.` and `..`, and an empty one would name another route. */
export function segment(id: string): string {
  if (!/^\.{0,2}$/.test(id)) return encodeURIComponent(id);
  throw new ToolroundError({ code: "invalid_id", detail: `${JSON.stringify(id)} is not an id.` });
}
