import { globSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Location } from "../../build/location.ts";
import { shownFrom } from "../../build/paths.ts";
import { warn } from "../output.ts";
import { isAlive } from "../state-folder.ts";

/**
 * The state folder of the terminal's server, apart from that of `toolround dev`. Files, values and databases stay from run
 * to run. Conversations do not, or a turn that was cut short would go on unseen in the next run.
 */
export function claimOwnFolder({ cwd, root }: Location): string {
  for (let number = 1; ; number++) {
    const folder = join(root, ".toolround", number === 1 ? "terminal" : `terminal-${number}`);
    if (!claim(folder)) continue;
    if (number > 1) warn(`Another terminal is running here, so this one keeps its files in ${shownFrom(cwd, folder)}.`);
    writeFileSync(join(folder, ".gitignore"), "*\n");
    for (const path of globSync("v3/do/*-Conversation", { cwd: folder }))
      rmSync(join(folder, path), { recursive: true });
    return folder;
  }
}

/** Each process signs before it looks for others, so two that start at once cannot both win. */
function claim(folder: string): boolean {
  const claims = join(folder, "claims");
  const withdraw = (pid: number) => rmSync(join(claims, String(pid)), { force: true });
  mkdirSync(claims, { recursive: true });
  writeFileSync(join(claims, String(process.pid)), "");
  const others = readdirSync(claims).flatMap((name) => (Number(name) === process.pid ? [] : Number(name)));
  if (others.some(isAlive)) {
    withdraw(process.pid);
    return false;
  }
  others.forEach(withdraw);
  process.once("exit", () => withdraw(process.pid));
  return true;
}
