import { wranglerSettings } from "../build/cloudflare/wrangler-config.ts";
import { localVariables } from "../build/local-variables.ts";
import { loadProject, type Project, type ProjectInput } from "../build/project.ts";
import type { Arguments } from "./command.ts";
import { warn } from "./output.ts";
import { platformOf } from "./platform-flag.ts";
import { readProjectFlags } from "./project-flags.ts";

interface Options extends Pick<ProjectInput, "onInput"> {
  /** False for a deployment, which takes no settings from `.dev.vars`: only the hint of which provider's key is there. */
  local?: boolean;
}

/** Where the flags point, and the variables that apply there. */
export async function projectInput(args: Arguments, { local = true, onInput }: Options = {}): Promise<ProjectInput> {
  const input = readProjectFlags(args);
  const saved = Object.entries(localVariables(input, {})).filter(([name]) => local || !name.startsWith("TOOLROUND_"));
  const vars = platformOf(args) === "cloudflare" ? await wranglerSettings(input) : {};
  const env = { ...vars, ...Object.fromEntries(saved), ...process.env };
  return { ...input, env, onInput };
}

/** Loads the project that the flags point at, and prints its warnings. */
export async function openProject(args: Arguments, options?: Options): Promise<Project> {
  const project = await loadProject(await projectInput(args, options));
  project.warnings.forEach(warn);
  return project;
}
