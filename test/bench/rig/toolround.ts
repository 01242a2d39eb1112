import { readdirSync } from "node:fs";
import { join } from "node:path";
import { bundleWorker } from "../../../infra/build/cloudflare/worker.ts";
import { locate } from "../../../infra/build/location.ts";
import { loadProject } from "../../../infra/build/project.ts";
import { writeFiles } from "../../../infra/build/write-files.ts";
import { post } from "./http.ts";
import { scratch, write } from "./scratch.ts";
import { catalogOf, instructions } from "./script.ts";

const key = "bench-key-0123456789abcdef0123456789abcdef";
export const variables = { TOOLROUND_API_KEY: key, TOOLROUND_SECRET: `${key}-secret`, ANTHROPIC_API_KEY: "mock" };
export const authorization = { Authorization: `Bearer ${key}` };

/** A project as a user writes one, with a file for each tool. Unless `filter` is set it offers all of them, as peers do. */
export function writeProject({ tools, stream = true, filter = false, config = {}, code = "" }) {
  const root = scratch();
  const settings = { model: "anthropic/claude-sonnet-5-6", instructions, modelOptions: { stream }, ...config };
  write(
    root,
    "toolround.config.ts",
    `import * as toolround from "toolround";
export default { ...${JSON.stringify({ ...settings, tools: { autoFilter: filter } })}, ${code} };`,
  );
  for (const { name, description, schema, execute, needsApproval } of catalogOf(tools)) {
    const fields = `description: "${description}", parameters: ${schema}, execute: ${execute}`;
    const source = `import { defineTool } from "toolround";\nimport * as z from "zod";
export default defineTool({ ${fields}${needsApproval ? ", approval: true" : ""} });`;
    write(root, `tools/${name}.ts`, source);
  }
  return root;
}

/** What `toolround build` makes, or with `durable` off, the same app on a store in the isolate. */
export async function buildToolround({ durable, ...options }) {
  const root = writeProject(options);
  const flags = durable ? {} : { entry: { file: join(import.meta.dirname, "in-isolate.ts") } };
  const project = await loadProject({ ...locate(root), env: {}, flags });
  const folder = join(root, "out", "worker");
  await writeFiles(folder, await bundleWorker(project, join(root, "out"), { local: false }));
  const assets = readdirSync(folder).filter((name) => name !== "index.js" && !name.endsWith(".map"));
  const objects = durable ? { CONVERSATIONS: "Conversation", USER_VALUES: "UserValues" } : {};
  return { folder, modules: ["index.js", ...assets], objects, variables: { ...variables, ...options.variables } };
}

/** Speaks the public API. With `forget`, each turn and each approval starts with no conversation cached. */
export function toolroundClient(url, { forget } = {}) {
  const first = { ...authorization, ...(forget && { "Bench-Forget": "1" }) };
  const pending = new Map();
  return {
    async turn(id, text) {
      const view = JSON.parse(await post(`${url}/v1/conversations/${id}/messages?wait=60&last=1`, { text }, first));
      pending.set(id, view.approvals.at(-1)?.id);
      return view.text;
    },
    async approve(id) {
      const path = `/v1/approvals/${pending.get(id)}?wait=60&last=1`;
      return JSON.parse(await post(url + path, { decision: "approve" }, first)).text;
    },
    stream: (id, text) =>
      post(`${url}/v1/conversations/${id}/messages`, { text }, { ...first, Accept: "text/event-stream" }),
  };
}
