import { readFileSync, realpathSync } from "node:fs";
import { findPackageJSON } from "node:module";
import { dirname, join, sep } from "node:path";
import type { Plugin } from "rolldown";
import { exactRegex } from "rolldown/filter";
import { absentModule } from "./absent-module.ts";
import { library } from "./paths.ts";
import { type SdkCuts, sdkCuts } from "./sdk-cuts.ts";

/** Bundles with the providers' SDKs cut down. One that other code turns out to import is put back whole. */
export async function withLeanSdks<Result>(bundleWith: (plugins: Plugin[]) => Promise<Result>): Promise<Result> {
  const shared = new Set<string>();
  const plugins = Object.entries(sdkCuts).flatMap(([name, cuts]) => {
    const manifest = realpathSync(findPackageJSON(name, import.meta.url) ?? "");
    if (JSON.parse(readFileSync(manifest, "utf8")).version !== cuts.version) return [];
    return cutting(name, dirname(manifest) + sep, cuts, () => shared.add(name));
  });
  const lean = await bundleWith(plugins);
  return shared.size === 0 ? lean : bundleWith(plugins.filter(({ name }) => !shared.has(name)));
}

function cutting(name: string, folder: string, { imports, client, edits }: SdkCuts, onShared: () => void): Plugin {
  const leftOut = `\0left-out:${name}`;
  const edit = (code: string, [pattern, text]: SdkCuts["edits"][number]) => {
    if (code.search(pattern) < 0) throw new Error(`${name} has changed: ${pattern} is not in ${client}.`);
    return code.replace(pattern, text);
  };
  return {
    name,
    resolveId: imports && {
      filter: { id: imports },
      handler: (_, importer) => (importer?.startsWith(folder) ? { id: leftOut, moduleSideEffects: false } : null),
    },
    load: {
      filter: { id: [exactRegex(leftOut), exactRegex(join(folder, client))] },
      handler: (id) =>
        id === leftOut
          ? absentModule(`of ${name} was left out of this build.`)
          : edits.reduce(edit, readFileSync(id, "utf8")),
    },
    buildEnd() {
      const modules = [...this.getModuleIds()].filter((id) => id.startsWith(folder));
      const importers = modules.flatMap((id) => {
        const module = this.getModuleInfo(id);
        return module ? [...module.importers, ...module.dynamicImporters] : [];
      });
      if (importers.some((id) => !id.startsWith(folder) && !id.startsWith(library))) onShared();
    },
  };
}
