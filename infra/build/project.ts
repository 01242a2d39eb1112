import { join } from "node:path";
import type { Config } from "../../shared/config/config.ts";
import { configFromEnvironment } from "../../shared/config/environment.ts";
import { resolveSettings, type Settings } from "../../shared/config/settings.ts";
import type { Env } from "../../shared/runtime/identity.ts";
import { deepMerge } from "../../shared/util/json.ts";
import type { McpSetup } from "../mcp/load.ts";
import { failOn } from "./build-error.ts";
import type { BuildContext } from "./bundle.ts";
import { catalogue, type ProjectTool } from "./catalog.ts";
import { loadCrew } from "./crew.ts";
import { printingToStderr } from "./evaluate.ts";
import { checkConfig, checkVariableNames, loadConfig } from "./load-config.ts";
import { byName, loadTools } from "./load-tools.ts";
import { findInProject } from "./location.ts";
import { resolvePath } from "./paths.ts";
import { brokenReferences, idleTerms } from "./references.ts";
import { findSources } from "./sources.ts";

export interface ProjectInput extends BuildContext {
  /** The variables that settings and the choice of providers are read from. */
  env: Env;
  /** The settings given on the command line. */
  flags: Config;
  /** The files that `--mcp` names. */
  mcpFiles?: string[];
}

/** A project that has been read and found sound. It knows nothing of platforms. */
export interface Project extends ProjectInput {
  /** As the file has it. */
  config: Config;
  settings: Settings;
  /** Sorted by name, rejected ones included. */
  tools: ProjectTool[];
  /** Absent when no MCP server is configured. */
  mcp?: McpSetup;
  warnings: string[];
}

/** Reads a project's config and tools. Throws a `BuildError` that names the files at fault. */
export const loadProject = (input: ProjectInput): Promise<Project> =>
  printingToStderr(async () => {
    const config = await loadConfig(input);
    checkVariableNames(input.env);
    const overrides = deepMerge(configFromEnvironment(input.env), input.flags);
    checkConfig("In a variable or flag", overrides);
    const settings = resolveSettings(config, input.env, input.flags);
    const paths = toolPaths(input, settings, overrides.tools?.paths ? input.cwd : input.root);
    const loaded = await loadTools(
      input,
      findSources(input, paths, itemsOf(settings.tools.require)),
      loadCrew(input, settings),
    );
    const taken = loaded.map(({ name }) => name);
    const usesMcp = config.mcpServers || input.mcpFiles;
    const mcp = usesMcp && (await (await import("../mcp/load.ts")).loadServers(input, config, taken));
    const tools = await catalogue(input, [...loaded, ...(mcp?.tools ?? [])].sort(byName), settings);
    failOn(brokenReferences(settings, tools));
    if (mcp) settings.mcpServers = Object.fromEntries(mcp.servers.map(({ name, config }) => [name, config]));
    const names = tools.map(({ name }) => name);
    return {
      ...input,
      config,
      settings,
      tools,
      mcp,
      warnings: [...(mcp?.warnings ?? []), ...idleTerms(settings, names)],
    };
  });

function toolPaths(input: ProjectInput, { tools }: Settings, from: string): string[] {
  if (tools.paths !== undefined) return itemsOf(tools.paths).map((path) => resolvePath(from, path));
  input.onInput?.(join(input.root, "tools"));
  const usual = findInProject(input, "tools");
  return usual ? [usual] : [];
}

const itemsOf = (list: string | string[] = []) =>
  [list].flat().flatMap((items) => items.split(",").flatMap((item) => item.trim() || []));
