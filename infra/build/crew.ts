import { globSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Settings } from "../../shared/config/settings.ts";
import { crewTools, type Skills } from "../../shared/crew/tools.ts";
import { BuildError } from "./build-error.ts";
import type { BuildContext } from "./bundle.ts";
import type { LoadedTool } from "./load-tools.ts";
import { packageModule, resolvePath, shownFrom } from "./paths.ts";

/** The crew's tools, which every project has, with the project's skills bundled into them. */
export function loadCrew(context: BuildContext, settings: Settings): LoadedTool[] {
  const skills = readSkills(context, settings.skills);
  const tools = crewTools(skills);
  const file = packageModule("shared/crew/tools");
  const code = `import { crewTools } from ${JSON.stringify(file)};
export const [${tools.map(({ name }) => name).join(", ")}] = crewTools(${JSON.stringify(skills)});
`;
  const source = { specifier: "./crew.mjs", label: "crew", named: true, code };
  return tools.map((tool) => ({ tool, name: tool.name ?? "", steps: [tool.name ?? ""], source, file, isCrew: true }));
}

/** Each `NAME.md` or `NAME/SKILL.md` in the folder, without its front matter. */
function readSkills({ root, onInput }: BuildContext, setting: string | undefined): Skills {
  const folder = resolvePath(root, setting ?? "skills");
  onInput?.(folder);
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    if (setting) throw new BuildError(`skills: ${folder} is not a folder.`);
    return {};
  }
  const skills = new Map<string, string>();
  for (const path of globSync(["*.[mM][dD]", "*/SKILL.md"], { cwd: folder }).sort()) {
    const name = dirname(path) === "." ? basename(path).slice(0, -3) : dirname(path);
    const file = join(folder, path);
    if (name.toLowerCase() === "readme") continue;
    if (skills.has(name)) throw new BuildError(`Two skills in ${shownFrom(root, folder)} are named "${name}".`);
    onInput?.(file);
    skills.set(name, readMarkdown(file, shownFrom(root, file)));
  }
  return Object.fromEntries(skills);
}

function readMarkdown(file: string, label: string): string {
  const text = new TextDecoder().decode(readFileSync(file));
  if (/[\0\uFFFD]/.test(text)) throw new BuildError(`${label} is not UTF-8 text. Save it as UTF-8.`);
  return text
    .replace(/\r\n?/g, "\n")
    .replace(/^---\n.*?\n---\n/s, "")
    .trim();
}
