import { once } from "node:events";
import { rmSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { basename, join } from "node:path";
import { BuildError } from "../build/build-error.ts";
import { localRuntime } from "../build/cloudflare/local-runtime.ts";
import { brokenWorker, bundleWorker } from "../build/cloudflare/worker.ts";
import { wranglerConfigOf } from "../build/cloudflare/wrangler-config.ts";
import { devVarsFile, localVariables, makeLocalSecrets } from "../build/local-variables.ts";
import { configNames, type Location } from "../build/location.ts";
import { resolvePath, shownFrom } from "../build/paths.ts";
import type { Project } from "../build/project.ts";
import { watchInputs } from "../build/watch.ts";
import { type Arguments, type Command, UsageError } from "./command.ts";
import { openProject } from "./open-project.ts";
import { projectFlags, readProjectFlags } from "./project-flags.ts";
import { printError } from "./terminal.ts";
import { welcome } from "./welcome.ts";

const usualPort = 8787;

export const command: Command = {
  usage: "dev",
  flags: {
    port: { value: "N", help: `The loopback port (default: ${usualPort}, or a free one if that is taken)` },
    state: { value: "DIR", help: "Where conversations and files are kept (default: .toolround/state)" },
    ...projectFlags,
  },
  async run(args) {
    const location = readProjectFlags(args);
    const port = await choosePort(args.value("port"));
    const url = `http://127.0.0.1:${port}`;
    const folder = join(location.root, ".toolround", `dev-${port}`);
    const runtime = localRuntime(port, stateFolder(location, args));
    const made = makeLocalSecrets(location);
    if (made.length > 0)
      console.log(`Saved a new ${made.join(" and ")} in ${shownFrom(location.cwd, devVarsFile(location))}.`);

    const surroundings = () => ({ variables: localVariables(location), wranglerConfig: wranglerConfigOf(location) });
    async function serve(): Promise<Project> {
      const project = await openProject(args, { onInput: watcher.add });
      const files = await bundleWorker(project, folder, { local: true, publicUrl: url });
      await runtime.serve({ files, ...surroundings() });
      return project;
    }
    async function reload() {
      try {
        await serve();
        console.log("Reloaded.");
      } catch (error) {
        printError(error);
        await runtime.serve({ files: brokenWorker(folder), ...surroundings() }).catch(printError);
      }
    }

    let latest: Promise<unknown> = Promise.resolve();
    let queued = false;
    const watcher = watchInputs(() => {
      if (queued) return;
      queued = true;
      latest = latest.finally(() => {
        queued = false;
        return reload();
      });
    });
    // Miniflare ends workerd when the process exits, and everything acknowledged is on disk by then.
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, () => process.exit(0));
    process.once("exit", () => rmSync(folder, { recursive: true, force: true }));
    for (const path of [devVarsFile(location), wranglerConfigOf(location)]) if (path) watcher.add(path);
    latest = serve().then((project) => console.log(welcome(project, url)));
    await latest;
    return new Promise(() => {});
  },
};

/** Two servers cannot share a state folder, so a config with another name gets its own. */
function stateFolder({ cwd, root, configFile }: Location, args: Arguments): string {
  const given = args.value("state");
  if (given) return resolvePath(cwd, given);
  const name = basename(configFile ?? "");
  return join(root, ".toolround", !name || configNames.includes(name) ? "state" : `state-${name}`);
}

async function choosePort(given: string | undefined): Promise<number> {
  if (given === undefined) return tryPort(usualPort).catch(() => tryPort(0));
  if (!/^\d+$/.test(given) || Number(given) > 65535) throw new UsageError("--port must be a number up to 65535.");
  return tryPort(Number(given)).catch((error) => {
    throw new BuildError(`Port ${given} cannot be used (${error.code}). Choose another with --port.`);
  });
}

async function tryPort(wanted: number): Promise<number> {
  const server = createServer().listen(wanted, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
