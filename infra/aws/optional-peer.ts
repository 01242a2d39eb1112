import { BuildError } from "../build/build-error.ts";

/** Loads a module that needs packages which only users of AWS install, and names them when they are missing. */
export async function withOptionalPeers<Module>(packages: string, load: () => Promise<Module>): Promise<Module> {
  try {
    return await load();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ERR_MODULE_NOT_FOUND") throw error;
    throw new BuildError(`This needs more packages. Run: npm install --save-dev ${packages}`, { cause: error });
  }
}
