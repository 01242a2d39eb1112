import { once } from "node:events";

// An isolate's memory, which is what a Worker's limit counts, as workerd's inspector reports it.

async function inspect(port, use) {
  const targets = await (await fetch(`http://127.0.0.1:${port}/json`)).json();
  // Miniflare adds Workers of its own.
  const { webSocketDebuggerUrl } = targets.find(({ id }) => id.includes(":user:")) ?? targets[0];
  const socket = new WebSocket(webSocketDebuggerUrl);
  await once(socket, "open");
  const call = (method) =>
    new Promise((resolve) => {
      socket.onmessage = ({ data }) => JSON.parse(data).id && resolve(JSON.parse(data).result);
      socket.send(JSON.stringify({ id: 1, method }));
    });
  async function megabytes() {
    const { usedSize, backingStorageSize, embedderHeapUsedSize } = await call("Runtime.getHeapUsage");
    return (usedSize + backingStorageSize + embedderHeapUsedSize) / 2 ** 20;
  }
  return use({ call, megabytes }).finally(() => socket.close());
}

/** The most that it held in samples taken while the work ran, garbage included. */
export const peakHeapMegabytes = (port, work) =>
  inspect(port, async ({ megabytes }) => {
    let isDone = false;
    const working = work().finally(() => (isDone = true));
    let peak = 0;
    while (!isDone) peak = Math.max(peak, await megabytes());
    return working.then(() => peak);
  });

/** What it holds after the full collection that a snapshot forces. */
export const liveMegabytes = (port) =>
  inspect(port, ({ call, megabytes }) => call("HeapProfiler.takeHeapSnapshot").then(megabytes));
