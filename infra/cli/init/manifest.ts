import { existsSync, readFileSync } from "node:fs";
import { findPackageJSON } from "node:module";
import { dirname, join, relative, sep } from "node:path";
import { toText } from "../../../shared/util/bytes.ts";
import { messageOf } from "../../../shared/util/errors.ts";
import { BuildError } from "../../build/build-error.ts";
import { isInside, resolvePath } from "../../build/paths.ts";

type Versions = Record<string, string | undefined>;

/** Toolround's own. */
const ownManifest = findPackageJSON(import.meta.url) ?? "";

/** What was asked for when this copy was installed. A project and `npx` both keep that beside `node_modules`. */
function installation(): { host: string; declared: Versions } {
  const [host = "", below] = ownManifest.split(`${sep}node_modules${sep}`);
  return { host, declared: below ? dependenciesIn(join(host, "package.json")) : {} };
}

/** The package.json of a new project. It asks for the versions that Toolround is tested with. */
export function manifestFor(folder: string, name: string, packages: string[]) {
  const tested = dependenciesIn(ownManifest);
  const versions = (...names: string[]): Versions => Object.fromEntries(names.map((name) => [name, tested[name]]));
  return {
    name,
    private: true,
    type: "module",
    scripts: { start: "toolround dev", deploy: "toolround deploy", typecheck: "tsc" },
    dependencies: { ...versions(...packages), toolround: toolroundSource(folder), ...versions("zod") },
    devDependencies: {
      ...versions("@types/node"),
      // Whoever installed a Node beside Toolround has none that is new enough otherwise.
      node: installation().declared.node,
      ...versions("typescript", "wrangler"),
    },
    allowScripts: { esbuild: true, node: true, workerd: true },
  };
}

/** A project's own package.json with the scripts and packages that it lacks, or undefined if it lacks none. */
export function extendManifest(file: string, wanted: string): string | undefined {
  const text = toText(readFileSync(file));
  const [own, template] = [parseManifest(text, file), parseManifest(wanted, file)];
  const packages = {
    ...own.peerDependencies,
    ...own.optionalDependencies,
    ...own.devDependencies,
    ...own.dependencies,
  };
  // With no start script, npm runs server.js.
  const scripts = { ...(existsSync(join(dirname(file), "server.js")) && { start: "" }), ...own.scripts };
  const additions = (["scripts", "dependencies", "devDependencies"] as const).flatMap((section) => {
    const taken = section === "scripts" ? scripts : packages;
    const lacking = Object.entries(template[section] ?? {}).filter(([name]) => !(name in taken));
    return lacking.length > 0 ? [[section, { ...own[section], ...Object.fromEntries(lacking) }]] : [];
  });
  if (additions.length === 0) return undefined;
  const [indent = "  "] = /^[ \t]+(?=")/m.exec(text) ?? [];
  return `${JSON.stringify({ ...own, ...Object.fromEntries(additions) }, null, indent)}\n`;
}

/** The range, URL or file that this copy came from. A checkout or a global install records none, and is linked to. */
function toolroundSource(folder: string): string {
  const {
    host,
    declared: { toolround: declared },
  } = installation();
  if (declared && !/^(file:|\.|\/|~\/)/.test(declared)) return declared;
  const path = declared ? resolvePath(host, declared.replace(/^file:/, "")) : dirname(ownManifest);
  return `file:${(isInside(folder, path) ? relative(folder, path) : path).replaceAll(sep, "/")}`;
}

function dependenciesIn(file: string): Versions {
  if (!existsSync(file)) return {};
  const { dependencies, devDependencies } = parseManifest(toText(readFileSync(file)), file);
  return { ...devDependencies, ...dependencies };
}

function parseManifest(text: string, file: string): Record<string, Versions | undefined> {
  try {
    return { ...JSON.parse(text) };
  } catch (error) {
    throw new BuildError(`${file} cannot be read: ${messageOf(error)}`);
  }
}
