import { execFileSync } from "node:child_process";
import { existsSync, statSync } from "node:fs";
import { builtinModules } from "node:module";
import { join } from "node:path";
import { build } from "esbuild";
import * as z from "zod";
import { scratch, write } from "../rig/scratch.ts";
import { catalogOf, instructions } from "../rig/script.ts";

const here = import.meta.dirname;

function install() {
  const installed = join(here, "node_modules/.package-lock.json");
  if (existsSync(installed) && statSync(installed).mtimeMs >= statSync(join(here, "package.json")).mtimeMs) return;
  execFileSync("npm", ["ci", "--ignore-scripts"], { cwd: here, stdio: ["ignore", 2, 2] });
}

/** What the workers import as `bench:project`. Each bundle keeps only the exports that it uses. */
function projectModule(tools) {
  const catalog = catalogOf(tools);
  const entries = catalog.map(
    ({ schema, execute, ...fields }) =>
      `${JSON.stringify(fields).slice(0, -1)}, schema: () => ${schema}, execute: ${execute} }`,
  );
  const jsonSchemas = catalog.map(({ schema }) => z.toJSONSchema(new Function("z", `return ${schema}`)(z)));
  return `import * as z from "zod";
export const instructions = ${JSON.stringify(instructions)};
export const toolApproval = { refund_order: "user-approval" };
export const catalog = [${entries.join(",\n")}];
export const jsonSchemas = ${JSON.stringify(JSON.stringify(jsonSchemas))};`;
}

/** Bundles and minifies `workers/NAME.ts` as wrangler would. */
export async function buildPeer(name, { tools, durable }) {
  install();
  const folder = scratch();
  write(folder, "project.js", projectModule(tools));
  // The chat agent imports this and never uses it, and workerd on its own lacks it.
  write(folder, "email.js", "export class EmailMessage {}");
  await build({
    entryPoints: [join(here, "workers", `${name}.ts`)],
    outfile: join(folder, "index.js"),
    bundle: true,
    minify: true,
    format: "esm",
    target: "es2024",
    conditions: ["workerd", "worker", "browser", "module"],
    external: ["cloudflare:*", "node:*", ...builtinModules],
    alias: { "bench:project": join(folder, "project.js"), "cloudflare:email": join(folder, "email.js") },
    absWorkingDir: here,
    nodePaths: [join(here, "node_modules")],
    define: { "process.env.NODE_ENV": '"production"' },
    logLevel: "error",
  });
  const variables = { OPENAI_AGENTS_DISABLE_TRACING: "1", LANGSMITH_TRACING: "false", DO_NOT_TRACK: "1" };
  return { folder, modules: ["index.js"], objects: durable ? { Conversation: "Conversation" } : {}, variables };
}
