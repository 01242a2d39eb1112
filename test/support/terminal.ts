import { stripVTControlCharacters } from "node:util";
import { spawn } from "@lydell/node-pty";
import { expect, onTestFinished } from "vitest";
import { cleanEnvironment, cliPath } from "./project.ts";

/** Runs `toolround ARGS` in a pseudo-terminal, until the test ends. */
export function inTerminal(args, { cwd, env = {} }) {
  // These would switch colours off.
  const { CI: _, NO_COLOR: __, ...environment } = cleanEnvironment();
  const child = spawn(process.execPath, [cliPath, ...args], {
    cwd,
    cols: 200,
    name: "xterm-256color",
    env: { ...environment, ...env },
  });
  let raw = "";
  let seen = 0;
  let isOver = false;
  child.onData((data) => (raw += data));
  const exited = new Promise((resolve) => child.onExit(({ exitCode }) => resolve(exitCode))).finally(() => {
    isOver = true;
  });
  onTestFinished(async () => {
    if (!isOver) child.kill();
    await exited;
  });
  const text = () => stripVTControlCharacters(raw).replaceAll("\r", "");

  return {
    exited,
    raw: () => raw,
    text,
    type: (keys) => child.write(keys),
    /** Waits for text after what was last waited for, and gives all up to its end. */
    async sees(wanted) {
      await expect.poll(() => text().slice(seen), { timeout: 30_000, interval: 20 }).toContain(wanted);
      const from = seen;
      seen = text().indexOf(wanted, seen) + wanted.length;
      return text().slice(from, seen);
    },
  };
}
