import { rmSync } from "node:fs";
import { join } from "node:path";
import { wranglerConfigOf } from "../build/cloudflare/wrangler-config.ts";
import { devVarsFile, localVariables, makeLocalSecrets } from "../build/local-variables.ts";
import { configNames } from "../build/location.ts";
import { shownFrom } from "../build/paths.ts";
import { watchInputs } from "../build/watch.ts";
import { localMcpVariables } from "../mcp/local.ts";
import { type Command, UsageError } from "./command.ts";
import { openProject } from "./open-project.ts";
import { printError } from "./output.ts";
import { platformFlag, platformOf } from "./platform-flag.ts";
import { platforms } from "./platforms.ts";
import { choosePort, usualPort } from "./port.ts";
import { projectFlags, readProjectFlags } from "./project-flags.ts";
import { claimStateFolder } from "./state-folder.ts";
import { welcome } from "./welcome.ts";

export const command: Command = {
  usage: "dev",
  flags: {
    port: { value: "N", help: `The loopback port (default: ${usualPort}, or a free one if that is taken)` },
    state: { value: "DIR", help: "Where conversations and files are kept (default: .toolround/state)" },
    inspect: { value: "N", help: "Opens workerd's inspector on this loopback port, for a debugger or profiler" },
    ...platformFlag,
    ...projectFlags,
  },
  async run(args) {
    const location = readProjectFlags(args);
    const platform = await platforms[platformOf(args)]();
    const port = await choosePort(args.value("port"));
    const url = `http://127.0.0.1:${port}`;
    const folder = join(location.root, ".toolround", `dev-${port}`);
    const inspect = args.value("inspect");
    if (inspect && platformOf(args) !== "cloudflare") throw new UsageError("--inspect is for --platform cloudflare.");
    const state = await claimStateFolder(location, port, args.value("state"));
    const runtime = await platform.local(port, state, inspect ? await choosePort(inspect) : undefined);
    const secrets = makeLocalSecrets(location).join(" and ");
    if (secrets) console.log(`Saved a new ${secrets} in ${shownFrom(location.cwd, devVarsFile(location))}.`);

    const surroundings = (more = {}) => ({
      variables: { ...localVariables(location), ...more },
      wranglerConfig: wranglerConfigOf(location),
    });
    async function serve() {
      const project = await openProject(args, { onInput: watcher.add });
      const files = await platform.bundle(project, folder, { local: true, publicUrl: url });
      await runtime.serve({ files, ...surroundings(await localMcpVariables(project)) });
      return project;
    }
    const watcher = watchInputs(async () => {
      try {
        await serve();
        console.log("Reloaded.");
      } catch (error) {
        await runtime.serve({ files: runtime.broken(folder), ...surroundings() }).catch(() => {});
        printError(error);
      }
    });

    const stop = () => (runtime.stop ? runtime.stop().finally(() => process.exit(0)) : process.exit(0));
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, stop);
    process.once("exit", () => rmSync(folder, { recursive: true, force: true }));
    const usualFiles = [".dev.vars", "tsconfig.json", ...configNames].map((name) => join(location.root, name));
    for (const path of [...usualFiles, devVarsFile(location), wranglerConfigOf(location)]) if (path) watcher.add(path);
    console.log(welcome(await serve(), url));
    return watcher.run();
  },
};
