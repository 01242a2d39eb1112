import { dirname, extname, join } from "node:path";
import { convertV4MiniflareOptions, Log, Miniflare, type V4WorkerOptions } from "miniflare";
import { messageOf } from "../../../shared/util/errors.ts";
import { BuildError } from "../build-error.ts";
import type { Variables } from "../local-variables.ts";
import { withSourcePlaces } from "../source-places.ts";
import type { BuiltFile } from "../write-files.ts";
import { wranglerOptions } from "./wrangler-options.ts";

export interface LocalWorker {
  files: BuiltFile[];
  variables: Variables;
  /** The path of a wrangler config, whose bindings are added to the usual ones. */
  wranglerConfig: string | undefined;
}

export interface LocalRuntime {
  /** Starts serving the Worker, in place of the last one. */
  serve(worker: LocalWorker): Promise<void>;
  /** Absent when exiting is enough, as it is for Miniflare, which then ends workerd. */
  stop?(): Promise<void>;
}

const moduleTypes = { ".js": "ESModule", ".wasm": "CompiledWasm", ".bin": "Data" } as const;

/** Shells often set these, and the Worker would take them for its bindings. */
const bindingNames = /^(CONVERSATIONS|USER_VALUES|STORE|DISK|EMAIL|BROWSER|DB|AI)$/;

/** Miniflare saves an e-mail in place of sending it, and says where. The rest of what it says is of no use here. */
function emailLog(onLog: (message: string) => void): Log {
  const log = new Log();
  log.logWithLevel = (_level, message) => {
    if (message.includes("send_email")) onLog(message);
  };
  return log;
}

/** workerd on a loopback port, keeping its state in a folder. */
export function localRuntime(
  port: number,
  stateFolder: string,
  onLog: (message: string) => void = console.error,
  inspectorPort?: number,
): LocalRuntime {
  let miniflare: Miniflare | undefined;
  return {
    async serve(worker) {
      const traced = withSourcePlaces(worker.files);
      const options = convertV4MiniflareOptions({
        host: "127.0.0.1",
        port,
        inspectorPort,
        cf: false,
        logRequests: false,
        log: emailLog(onLog),
        // The layout of wrangler's --persist-to, so that its commands can reach the same data.
        resourcePersistencePath: join(stateFolder, "v3"),
        handleStructuredLogs: ({ message }) => onLog(traced(message)),
        workers: await workersFor(worker, stateFolder),
      });
      try {
        await miniflare?.setOptions(options);
        miniflare ??= new Miniflare(options);
        await miniflare.ready;
      } catch (error) {
        await miniflare?.dispose().catch(() => {});
        miniflare = undefined;
        throw new BuildError(messageOf(error));
      }
    },
  };
}

async function workersFor(
  { files, variables, wranglerConfig }: LocalWorker,
  stateFolder: string,
): Promise<V4WorkerOptions[]> {
  const own = wranglerConfig ? await wranglerOptions(wranglerConfig, stateFolder) : undefined;
  const modules = files
    .filter(({ path }) => extname(path) in moduleTypes)
    .map(({ path, contents }) => ({
      path,
      contents: new Uint8Array(contents),
      type: moduleTypes[extname(path) as ".js" | ".bin"],
    }))
    .sort((a, b) => Number(b.type === "ESModule") - Number(a.type === "ESModule"));
  const passed = Object.entries(variables).filter(([name, value]) => value !== undefined && !bindingNames.test(name));
  const { modulesRules: _, ...options } = (own?.workerOptions ?? {}) as Partial<V4WorkerOptions>;
  const worker = {
    ...options,
    name: own?.name ?? "toolround",
    modules,
    modulesRoot: dirname(modules[0]?.path ?? ""),
    compatibilityDate: options.compatibilityDate ?? "2026-12-08",
    compatibilityFlags: [...new Set(["nodejs_compat", ...(options.compatibilityFlags ?? [])])],
    bindings: { ...options.bindings, ...Object.fromEntries(passed) },
    kvNamespaces: { STORE: "STORE", ...options.kvNamespaces },
    r2Buckets: { DISK: "DISK", ...options.r2Buckets },
    durableObjects: {
      ...options.durableObjects,
      CONVERSATIONS: { className: "Conversation", useSQLite: true },
      USER_VALUES: { className: "UserValues", useSQLite: true },
    },
  };
  return [worker as V4WorkerOptions, ...(own?.externalWorkers ?? [])];
}
