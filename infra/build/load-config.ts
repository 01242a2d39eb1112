import type { Config } from "../../shared/config/config.ts";
import { settingVariables } from "../../shared/config/environment.ts";
import type { Env } from "../../shared/runtime/identity.ts";
import { messageOf } from "../../shared/util/errors.ts";
import { BuildError, failOn } from "./build-error.ts";
import type { BuildContext } from "./bundle.ts";
import { configShape } from "./config-shape.ts";
import { compile } from "./evaluate.ts";
import { shownFrom } from "./paths.ts";
import { problemsIn } from "./shapes.ts";
import { suggest } from "./suggest.ts";

/** The config file's default export, checked. Without a file it is empty. */
export async function loadConfig(context: BuildContext): Promise<Config> {
  if (!context.configFile) return {};
  context.onInput?.(context.configFile);
  const label = shownFrom(context.cwd, context.configFile);
  const [module] = await compile(context, [context.configFile]);
  const exported = await module?.import().catch((error) => {
    throw new BuildError(`${label} could not be imported: ${messageOf(error)}`);
  });
  if (!exported?.default) throw new BuildError(`${label} must end in "export default defineConfig({ … })".`);
  checkConfig(label, exported.default);
  return exported.default;
}

export function checkConfig(label: string, config: unknown): asserts config is Config {
  failOn(problemsIn(configShape, config).map((problem) => `${label}: ${problem}`));
}

/** The runtime refuses these too, but has no room for suggestions. */
export function checkVariableNames(env: Env): void {
  const unknown = Object.keys(env).filter((name) => /^TOOLROUND_.*__/.test(name) && !settingVariables.has(name));
  failOn(unknown.map((name) => `${name} is not a setting. ${suggest(name, [...settingVariables.keys()])}`));
}
