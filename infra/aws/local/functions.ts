import { fork } from "node:child_process";
import { once } from "node:events";
import { extname } from "node:path";
import { sweepInterval } from "../../../shared/store/dynamodb/wake-index.ts";
import type { HostOptions } from "./host.ts";

export interface FunctionsOptions extends Partial<HostOptions> {
  bundle: string;
  /** All the variables that the functions see. */
  env: Record<string, string | undefined>;
  /** Gets what they print. */
  output(text: string): void;
}

export type LocalFunctions = Awaited<ReturnType<typeof startFunctions>>;

const host = new URL(`host${extname(import.meta.url)}`, import.meta.url);

/** Runs the three handlers of a bundle in a process of their own. */
export async function startFunctions({ env, output, ...given }: FunctionsOptions) {
  const options: HostOptions = { port: 0, sweepEvery: sweepInterval, concurrency: 64, ...given };
  const child = fork(host, [JSON.stringify(options)], { env, execArgv: [], silent: true });
  for (const stream of [child.stdout, child.stderr]) stream?.setEncoding("utf8").on("data", output);
  const exited = once(child, "close");
  const failed = exited.then(() => Promise.reject(new Error("The Lambda functions did not start.")));
  const [port] = await Promise.race([once(child, "message"), failed]);
  return {
    url: `http://127.0.0.1:${port}`,
    pid: child.pid,
    exited,
    /** Ends the process without warning, as Lambda may. */
    async kill(): Promise<void> {
      child.kill("SIGKILL");
      await exited;
    },
  };
}
