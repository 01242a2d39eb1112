import type { AppOptions } from "../build/app-module.ts";
import type { LocalRuntime } from "../build/cloudflare/local-runtime.ts";
import type { Project } from "../build/project.ts";
import type { BuiltFile } from "../build/write-files.ts";
import { printable } from "./output.ts";

/** What `build` and `dev` need of a platform. */
export interface BuildPlatform {
  /** The bundle's main module, in a build's folder. */
  mainFile(folder: string): string;
  bundle(project: Project, folder: string, options: AppOptions): Promise<BuiltFile[]>;
  /** Loaded apart, since a build has no use for it. */
  local(
    port: number,
    stateFolder: string,
    inspectorPort?: number,
  ): Promise<LocalRuntime & { broken(folder: string): BuiltFile[] }>;
}

export const platforms: Record<"cloudflare" | "aws", () => Promise<BuildPlatform>> = {
  async cloudflare() {
    const { workerFile, bundleWorker, brokenWorker } = await import("../build/cloudflare/worker.ts");
    return {
      mainFile: workerFile,
      bundle: bundleWorker,
      async local(port, stateFolder, inspectorPort) {
        const { localRuntime } = await import("../build/cloudflare/local-runtime.ts");
        // A tool may log what a model wrote.
        return {
          ...localRuntime(port, stateFolder, (line) => console.error(printable(line)), inspectorPort),
          broken: brokenWorker,
        };
      },
    };
  },
  async aws() {
    const { lambdaFile, bundleLambda } = await import("../aws/bundle.ts");
    return {
      mainFile: lambdaFile,
      bundle: bundleLambda,
      async local(port, stateFolder) {
        const { localAws, brokenLambda } = await import("../aws/local/platform.ts");
        return { ...localAws(port, stateFolder), broken: brokenLambda };
      },
    };
  },
};
