import { readdirSync, readFileSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import { packageFolder } from "../../build/paths.ts";

interface Template {
  /** What its tools import, besides toolround and zod. */
  packages: string[];
  /** What to do once it is installed. */
  steps: string[];
}

const fillIn = "cp -n .dev.vars.example .dev.vars    # then fill it in";

export const templates: Record<string, Template> = {
  minimal: {
    packages: [],
    steps: [
      `npx toolround 'call add_todo {"text": "buy milk"}'`,
      'npx toolround "call clear_todos"    # asks for your approval',
      "npx toolround dev                   # the HTTP API and the console",
    ],
  },
  support: { packages: ["stripe"], steps: [fillIn, "npx toolround --chat --user cus_YOUR_TEST_CUSTOMER"] },
  triage: {
    packages: [],
    steps: [fillIn, "npx toolround dev                    # README.md says how to add the webhook"],
  },
};

/** A template's files, by path. A file that `common` has too is joined with it. */
export function templateFiles(template: string, projectName: string): Map<string, string> {
  const files = new Map<string, string>();
  for (const part of [template, "common"]) {
    const folder = join(packageFolder, "infra", "templates", part);
    for (const name of readdirSync(folder, { recursive: true, encoding: "utf8" })) {
      if (!statSync(join(folder, name)).isFile()) continue;
      // npm drops or renames some dotfiles, so they are stored with an underscore.
      const path = name.replace(/^_/, ".").replaceAll(sep, "/");
      const text = readFileSync(join(folder, name), "utf8").replaceAll("PROJECT_NAME", projectName);
      files.set(path, files.has(path) ? `${files.get(path)}\n${text}` : text);
    }
  }
  return files;
}
