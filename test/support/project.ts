import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const checkout = fileURLToPath(new URL("../..", import.meta.url));
export const cliPath = join(checkout, "infra/cli/main.ts");

/** This process's variables, less any that could pick a real provider or change a setting. */
export function cleanEnvironment(variables = {}) {
  const foreign = /^(TOOLROUND|ANTHROPIC|OPENAI|GEMINI|DEEPSEEK|COMPATIBLE)_|^(FORCE_COLOR|AWS_BEARER_TOKEN_BEDROCK)$/;
  return { ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !foreign.test(name))), ...variables };
}

/** Runs `toolround ARGS` to its end. */
export async function runCli(args, { cwd = checkout, env = {}, input = "" } = {}) {
  const child = spawn(process.execPath, [cliPath, ...args], { cwd, env: cleanEnvironment(env) });
  child.stdin.on("error", () => {}).end(input);
  const read = async (stream) => (await stream.setEncoding("utf8").toArray()).join("");
  const [stdout, stderr, [code]] = await Promise.all([read(child.stdout), read(child.stderr), once(child, "close")]);
  return { code, stdout, stderr };
}

/**
 * A project in a temporary folder, with nothing installed beside it.
 *
 * @example
 * const project = createProject({ "tools/ping.ts": source, "toolround.config.ts": config });
 * const { code, stdout } = await project.run(["--list-tools", "--json"]);
 * project.remove();
 */
export function createProject(files = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "toolround-test-")));
  const project = {
    root,
    path: (...parts) => join(root, ...parts),
    write(more) {
      for (const [path, content] of Object.entries(more)) {
        mkdirSync(dirname(join(root, path)), { recursive: true });
        writeFileSync(join(root, path), content);
      }
    },
    run: (args, options = {}) => runCli(args, { cwd: root, ...options }),
    remove: () => rmSync(root, { recursive: true, force: true, maxRetries: 3 }),
    [Symbol.dispose]: () => project.remove(),
  };
  project.write(files);
  return project;
}

/** The source of a tool file, from the fields of its definition. `z` and the package's helpers are in scope. */
export const toolSource = (fields) =>
  `import { attachment, defineTool, parameter, question, searchResults } from "toolround";
import * as z from "zod";
export default defineTool({ ${fields} });
`;

/** The source of a config file, from its fields. */
export const configSource = (fields) => `import { defineConfig } from "toolround";
export default defineConfig({ ${fields} });
`;
