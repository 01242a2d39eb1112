import { type Env, variable } from "toolround";

/** The longest that Cloudflare keeps an idle browser. */
const KEEP_ALIVE = 600_000;
const BINDING_URL = "https://browser.invalid/v1/devtools/browser";

interface Binding {
  fetch(url: string, init?: RequestInit): Promise<Response & { webSocket?: WebSocket & { accept(): void } }>;
}

export const requirement = {
  available: (env: Env) => variable(env, "BROWSER_CDP_URL") ?? typeof env.BROWSER === "object",
  needs: "the BROWSER binding, or BROWSER_CDP_URL",
};

/** Opens a socket to the browser. `browserId` names one of Cloudflare's, and a new one starts if that has gone. */
export async function connect(
  env: Env,
  signal: AbortSignal,
  browserId?: string,
): Promise<{ socket: WebSocket; browserId?: string }> {
  const address = variable(env, "BROWSER_CDP_URL");
  if (address) return { socket: await dial(address, signal) };

  const binding = env.BROWSER as Binding;
  const join = async (id: string) => {
    const { webSocket } = await binding.fetch(`${BINDING_URL}/${id}`, { headers: { Upgrade: "websocket" } });
    webSocket?.accept();
    return webSocket && { socket: webSocket, browserId: id };
  };
  const kept = browserId && (await join(browserId));
  if (kept) return kept;

  const started = await binding.fetch(`${BINDING_URL}?keep_alive=${KEEP_ALIVE}`, { method: "POST", signal });
  if (!started.ok) throw new Error(`Cloudflare started no browser (${started.status}): ${await started.text()}`);
  const fresh = await join((await started.json()).sessionId);
  if (!fresh) throw new Error("Cloudflare's browser refused the connection.");
  return fresh;
}

/** The address may hold a token, so no error of the platform's is passed on. */
async function dial(address: string, signal: AbortSignal): Promise<WebSocket> {
  try {
    const socket = new WebSocket(address.startsWith("http") ? await socketAddress(address, signal) : address);
    await new Promise((resolve, reject) => {
      socket.addEventListener("open", resolve);
      socket.addEventListener("error", reject);
      socket.addEventListener("close", reject);
    });
    return socket;
  } catch {
    throw new Error("The browser at BROWSER_CDP_URL cannot be reached.");
  }
}

async function socketAddress(address: string, signal: AbortSignal): Promise<string> {
  const url = new URL(address);
  url.pathname = url.pathname.replace(/\/?$/, "/json/version");
  return (await (await fetch(url, { signal })).json()).webSocketDebuggerUrl;
}
