import { dirname } from "node:path";
import { gzipSync } from "node:zlib";
import { brokenWorker, bundleWorker } from "../build/cloudflare/worker.ts";
import { makeLocalSecrets } from "../build/local-variables.ts";
import { resolvePath, shownFrom } from "../build/paths.ts";
import { type BuiltFile, writeFiles } from "../build/write-files.ts";
import type { Arguments, Command } from "./command.ts";
import { openProject } from "./open-project.ts";
import { printError } from "./output.ts";
import { platformFlag, platformOf } from "./platform-flag.ts";
import { platforms } from "./platforms.ts";
import { usualPort } from "./port.ts";
import { projectFlags, readProjectFlags } from "./project-flags.ts";

export const command: Command = {
  usage: "build",
  flags: {
    ...platformFlag,
    out: { value: "DIR", help: "Where the build goes (default: .toolround)" },
    ...projectFlags,
  },
  async run(args) {
    // `toolround deploy` has built already, with its own flags.
    if (process.env.TOOLROUND_BUILT) return 0;
    const platform = await platforms[platformOf(args)]();
    const folder = resolvePath(process.cwd(), args.value("out") ?? ".toolround");
    const main = platform.mainFile(folder);
    // Wrangler runs this command as its custom build, and says for which of its own.
    if (process.env.WRANGLER_COMMAND === "dev") {
      await writeFiles(dirname(main), await forWranglerDev(args, folder));
      return 0;
    }
    const project = await openProject(args, { local: false });
    const files = await platform.bundle(project, folder, { local: false });
    await writeFiles(dirname(main), files);
    const tools = project.tools.filter(({ permitted }) => permitted).length;
    console.log(
      `Built ${shownFrom(project.cwd, main)}: ${tools} tool${tools === 1 ? "" : "s"}, ${sizeOf(files)} gzipped.`,
    );
    return 0;
  },
};

function sizeOf(files: BuiltFile[]): string {
  const shipped = files.flatMap(({ path, contents }) => (path.endsWith(".map") ? [] : [contents]));
  return `${Math.ceil(gzipSync(Buffer.concat(shipped)).length / 1024)} KiB`;
}

async function forWranglerDev(args: Arguments, folder: string): Promise<BuiltFile[]> {
  // Wrangler gives the Worker `.dev.vars` and nothing of the shell's.
  makeLocalSecrets(readProjectFlags(args), {});
  try {
    // Wrangler does not tell its build the port.
    return await bundleWorker(await openProject(args), folder, {
      local: true,
      publicUrl: `http://localhost:${usualPort}`,
    });
  } catch (error) {
    // After a build that exits with an error, wrangler holds every request open.
    printError(error);
    return brokenWorker(folder);
  }
}
