import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Plugin } from "rolldown";
import { writeIndex } from "../../shared/selection/write-index.ts";
import { failOn } from "./build-error.ts";
import type { ProjectTool } from "./catalog.ts";
import { writeConsole } from "./console.ts";
import { packageModule } from "./paths.ts";
import type { Project } from "./project.ts";
import { fitEntries, providersOf } from "./providers.ts";

export interface AppOptions {
  /** For local commands. It lets the offline model in. */
  local: boolean;
  /** Used when no setting gives one. */
  publicUrl?: string;
}

export interface AppModule {
  /** A module whose default export is the `App`. It imports `.bin` files as `ArrayBuffer`s. */
  file: string;
  /** The names of the providers in it. */
  providers: string[];
  /** To bundle it with. */
  plugins: Plugin[];
}

const literal = JSON.stringify;

/** Writes the project as an `App` into the folder, for a platform's entry to import. */
export async function writeApp(project: Project, folder: string, options: AppOptions): Promise<AppModule> {
  if (!options.local) failOn(project.mcp?.obstacles ?? []);
  const providers = providersOf(project, options.local);
  const entries = await fitEntries(project.tools, providers);
  const index = writeIndex(
    project.tools.map(({ name, tool, entry, permitted }) => ({
      name,
      description: entry.description,
      parameters: JSON.parse(entry.schema),
      examples: permitted ? tool.examples : undefined,
    })),
  );
  const narrowed = narrowedSources(project.tools, folder);
  const loaders = project.tools.map((tool) => {
    if (!tool.permitted) return "null";
    return tool.loader?.(options.local) ?? loaderOf(tool, narrowed.get(tool.source)?.file);
  });
  const loadProvider = (name: string) =>
    `${name}: kept(async () => (await import(${literal(packageModule(`shared/providers/${name}/index`))})).provider)`;
  await mkdir(folder, { recursive: true });
  const code = `// Made by the Toolround build.
${project.configFile ? `import config from ${literal(project.configFile)};` : "const config = {};"}
import catalog from "./catalog.bin";
const kept = (load, value) => async () => value ?? load().then((loaded) => (value ??= loaded));
const loaders = [
  ${loaders.join(",\n  ")}
];
const tools = JSON.parse(new TextDecoder().decode(catalog));
tools.forEach((entry, i) => loaders[i] && (entry.load = kept(() => loaders[i](entry))));

export default {
  config: ${options.publicUrl ? `{ ...config, publicUrl: config.publicUrl ?? ${literal(options.publicUrl + (project.settings.entry?.path ?? ""))} }` : "config"},
  flags: ${literal(project.flags)},
  local: ${options.local},
  providers: { ${providers.map(loadProvider).join(", ")} },
  index: kept(async () => new Uint8Array((await import("./index.bin")).default)),
  ${(project.settings.console ?? options.local) ? `console: ${await writeConsole(folder)},` : ""}
  ${project.settings.mcp ? `mcp: () => import(${literal(packageModule("shared/mcp/server/serve"))}),` : ""}
  tools,
};
`;
  const file = join(folder, "app.mjs");
  const sources = [...new Set(project.tools.map(({ source }) => source))];
  const madeUp = sources.flatMap((source) =>
    source.code ? { file: join(folder, source.specifier), code: source.code } : [],
  );
  const modules = [{ file, code }, ...narrowed.values(), ...madeUp];
  await Promise.all([
    ...modules.map((module) => writeFile(module.file, module.code)),
    writeFile(join(folder, "index.bin"), index),
    // As data, since a cold start parses that faster than code.
    writeFile(join(folder, "catalog.bin"), JSON.stringify(entries)),
  ]);
  const plugins =
    narrowed.size > 0
      ? [(await import("./drop-rejected.ts")).dropRejected(project.tools.filter(({ source }) => !source.code))]
      : [];
  return { file, providers, plugins };
}

/** `import()` keeps all of a module's exports, so one that holds rejected tools too is imported through one without them. */
function narrowedSources(tools: ProjectTool[], folder: string) {
  const exported = tools.filter(({ loader }) => !loader);
  const mixed = [...Map.groupBy(exported, ({ source }) => source)].filter(
    ([source, own]) => !source.code && new Set(own.map(({ permitted }) => permitted)).size > 1,
  );
  return new Map(
    mixed.map(([source, own], i) => {
      const names = new Set(own.flatMap(({ permitted, steps }) => (permitted ? literal(steps[0]) : [])));
      const code = `export { ${[...names].join(", ")} } from ${literal(source.specifier)};\n`;
      return [source, { file: join(folder, `permitted-${i}.mjs`), code }];
    }),
  );
}

function loaderOf({ source, steps }: ProjectTool, specifier = source.specifier): string {
  const follow = (value: string, step: string | null) =>
    `(await ${value})${step === null ? "()" : `[${literal(step)}]`}`;
  return `async () => ${steps.reduce(follow, `import(${literal(specifier)})`)}`;
}
