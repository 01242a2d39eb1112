import { dirname } from "node:path";
import { gzipSync } from "node:zlib";
import { brokenWorker, bundleWorker, type WorkerFile, workerFile } from "../build/cloudflare/worker.ts";
import { makeLocalSecrets } from "../build/local-variables.ts";
import { resolvePath, shownFrom } from "../build/paths.ts";
import { writeFiles } from "../build/write-files.ts";
import type { Arguments, Command } from "./command.ts";
import { openProject } from "./open-project.ts";
import { projectFlags, readProjectFlags } from "./project-flags.ts";
import { printError } from "./terminal.ts";

export const command: Command = {
  usage: "build",
  flags: { out: { value: "DIR", help: "Where the build goes (default: .toolround)" }, ...projectFlags },
  async run(args) {
    const folder = resolvePath(process.cwd(), args.value("out") ?? ".toolround");
    // Wrangler runs this command as its custom build, and says for which of its own.
    const files = await (process.env.WRANGLER_COMMAND === "dev" ? forWranglerDev : forDeployment)(args, folder);
    await writeFiles(dirname(workerFile(folder)), files);
    return 0;
  },
};

async function forDeployment(args: Arguments, folder: string): Promise<WorkerFile[]> {
  const project = await openProject(args, { local: false });
  const files = await bundleWorker(project, folder, { local: false });
  const shipped = files.filter(({ path }) => !path.endsWith(".map"));
  const kibibytes = Math.ceil(gzipSync(Buffer.concat(shipped.map(({ contents }) => contents))).length / 1024);
  const tools = project.tools.filter(({ permitted }) => permitted).length;
  console.log(
    `Built ${shownFrom(project.cwd, workerFile(folder))}: ${tools} tool${tools === 1 ? "" : "s"}, ${kibibytes} KiB gzipped.`,
  );
  return files;
}

async function forWranglerDev(args: Arguments, folder: string): Promise<WorkerFile[]> {
  // Wrangler gives the Worker `.dev.vars` and nothing of the shell's.
  makeLocalSecrets(readProjectFlags(args), {});
  try {
    return await bundleWorker(await openProject(args), folder, { local: true });
  } catch (error) {
    // After a build that exits with an error, wrangler holds every request open.
    printError(error);
    return brokenWorker(folder);
  }
}
