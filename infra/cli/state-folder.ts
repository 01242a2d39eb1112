import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { BuildError } from "../build/build-error.ts";
import { configNames, type Location } from "../build/location.ts";
import { resolvePath } from "../build/paths.ts";
import { warn } from "./output.ts";
import { isFree } from "./port.ts";

/** The folder for a local server's state. Two servers on one folder would both run its calls, so each gets its own. */
export async function claimStateFolder(location: Location, port: number, given?: string) {
  const usual = usualFolder(location);
  let folder = given ? resolvePath(location.cwd, given) : usual;
  const other = await portServing(folder);
  if (other && given)
    throw new BuildError(`The server on port ${other} keeps its state in ${folder}. Choose another --state.`);
  if (other) {
    folder = `${usual}-${port}`;
    warn(`The server on port ${other} has the usual state folder, so this one uses ${folder}.`);
  }
  // A folder of our own making holds only conversations, which do not belong in git.
  if (mkdirSync(folder, { recursive: true })) writeFileSync(join(folder, ".gitignore"), "*\n");
  writeFileSync(claimIn(folder), `${process.pid} ${port}`);
  return folder;
}

/** The port of the project's dev server, if one runs on the usual state folder. */
export const runningServerPort = (location: Location): Promise<number | undefined> =>
  portServing(usualFolder(location));

function usualFolder({ root, configFile }: Location): string {
  const config = basename(configFile ?? "");
  return join(root, ".toolround", !config || configNames.includes(config) ? "state" : `state-${config}`);
}

const claimIn = (folder: string) => join(folder, "server");

/** A claim outlives `kill -9`, and its process id or its port may be someone else's by now, but hardly both. */
async function portServing(folder: string): Promise<number | undefined> {
  if (!existsSync(claimIn(folder))) return undefined;
  const [pid, port] = readFileSync(claimIn(folder), "utf8").split(" ").map(Number);
  return pid && port && isAlive(pid) && !(await isFree(port)) ? port : undefined;
}

export function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
