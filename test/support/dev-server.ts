import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { cleanEnvironment, cliPath, createProject } from "./project.ts";

export const apiKey = "test-operator-key-0123456789abcdef";
export const linkSecret = "test-link-secret-0123456789abcdef0123456789";

/**
 * Runs `toolround dev`, which builds the app and serves it on workerd, on a free port.
 *
 * - `files` makes a temporary project, which `stop` removes; `cwd` names a folder that exists instead.
 * - `env` is added to the variables, and `args` to the command line.
 * - `state` is the state folder. It defaults to a temporary one, which lasts across restarts.
 *
 * @example
 * const server = await startDevServer({ args: ["--require", "toolround/tools"], env: { ANTHROPIC_BASE_URL } });
 * const conversation = await server.say("chat", "What is 17 * 23?");
 * await server.kill();
 * await server.restart();
 * await server.stop();
 */
export async function startDevServer({ files = {}, cwd = undefined, env = {}, args = [], state = undefined } = {}) {
  const project = createProject(files);
  let child: ReturnType<typeof spawn> | undefined;
  let closed: Promise<unknown[]>;
  let output = "";

  const signalGroup = (signal) => {
    try {
      if (child?.pid) process.kill(-child.pid, signal);
    } catch (error) {
      if (error.code !== "ESRCH") throw error;
    }
  };
  const killGroup = () => signalGroup("SIGKILL");

  const server = {
    /** The same after a restart. */
    url: "",
    project,
    /** The CLI's process id, which is also that of its group. */
    group: () => child?.pid,
    /** All that the server has printed. */
    output: () => output,

    /** Waits until the output after position `from` matches. */
    async waitFor(pattern, from = 0) {
      for (;;) {
        const match = output.slice(from).match(pattern);
        if (match) return match;
        if (!child) throw new Error(`The server ended without printing ${pattern}:\n${output.slice(from)}`);
        await sleep(20);
      }
    },

    /** Fetches a path as the operator, unless `headers` says otherwise. `json` is POSTed. */
    fetch: (path, { json = undefined, headers = {}, ...init } = {}) =>
      fetch(server.url + path, {
        ...(json !== undefined && { method: "POST", body: JSON.stringify(json) }),
        ...init,
        headers: {
          authorization: `Bearer ${env.TOOLROUND_API_KEY ?? apiKey}`,
          ...(json !== undefined && { "content-type": "application/json" }),
          ...headers,
        },
      }),

    /** Sends a text or a whole message, and returns the conversation once its turn has ended or paused. */
    async say(id, message, headers = {}) {
      const json = typeof message === "string" ? { text: message } : message;
      const response = await server.fetch(`/v1/conversations/${id}/messages?wait=60`, { json, headers });
      if (!response.ok) throw new Error(`${response.status}: ${await response.text()}\n${output}`);
      return response.json();
    },

    /** `kill -9` of the CLI and of workerd. */
    async kill() {
      killGroup();
      await closed;
    },

    /** Starts again with the same port and state, after a kill if it still runs. */
    async restart(changes = {}) {
      await server.kill();
      const from = output.length;
      const port = server.url ? new URL(server.url).port : "0";
      const command = [
        cliPath,
        "dev",
        "--port",
        port,
        "--state",
        state ?? project.path(".state"),
        ...(changes.args ?? args),
      ];
      child = spawn(process.execPath, command, {
        cwd: cwd ?? project.root,
        env: cleanEnvironment({ TOOLROUND_API_KEY: apiKey, TOOLROUND_SECRET: linkSecret, ...env, ...changes.env }),
        stdio: ["ignore", "pipe", "pipe"],
        detached: true,
      });
      for (const stream of [child.stdout, child.stderr])
        stream?.setEncoding("utf8").on("data", (text) => (output += text));
      closed = once(child, "close").finally(() => {
        killGroup();
        child = undefined;
      });
      server.url = (await server.waitFor(/ready on (http\S+)\n/, from))[1];
    },

    /** Stops it as Ctrl-C would, and returns its exit code. */
    async stop() {
      signalGroup("SIGINT");
      const [code] = await closed;
      process.off("exit", killGroup);
      project.remove();
      return code;
    },
    [Symbol.asyncDispose]: async () => void (await server.stop()),
  };

  process.once("exit", killGroup);
  await server.restart().catch(async (error) => {
    await server.stop();
    throw error;
  });
  return server;
}
