import { locate } from "../../../infra/build/location.ts";
import { loadProject } from "../../../infra/build/project.ts";
import { createProject } from "../../support/project.ts";

/** Loads a temporary project as every command does. */
export async function load(files, { env = {}, flags = {} } = {}) {
  using project = createProject(files);
  return await loadProject({ ...locate(project.root), env, flags });
}

/** Every project has the crew's tools too, which are left out here. */
export const ownTools = async (files, options?) => (await load(files, options)).tools.filter(({ isCrew }) => !isCrew);

export const namesIn = async (files, options?) => (await ownTools(files, options)).map(({ name }) => name);

/** The message with which loading fails. */
export const failureOf = (files, options?) =>
  load(files, options).then(
    () => "It loaded.",
    (error) => `${error.name}: ${error.message}`,
  );

export const imports = 'import { defineTool, parameter, type Tool } from "toolround";\n';
