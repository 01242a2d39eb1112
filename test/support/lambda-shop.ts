import { existsSync, readFileSync } from "node:fs";
import { startFunctions } from "../../infra/aws/local/functions.ts";
import { functionVariables } from "../../infra/aws/local/services.ts";
import { apiKey, linkSecret } from "./dev-server.ts";
import { configSource, createProject, toolSource } from "./project.ts";
import { anthropic } from "./stand-ins/anthropic.ts";
import { startStandIn } from "./stand-ins/stand-in.ts";

/** A tool that notes each of its starts in a file, and then takes `pause` milliseconds. */
const notingTool = (fields) => `import { appendFileSync } from "node:fs";
${toolSource(`description: "Acts on an order.",
  parameters: z.object({ order: z.string(), amount: z.number().optional(), pause: z.number().optional() }),
  ${fields.settings},
  async execute({ order, pause = 0 }) {
    appendFileSync(process.env.STARTS_FILE, "${fields.name} " + order + "\\n");
    await new Promise((resolve) => setTimeout(resolve, pause));
    return "${fields.name} ok";
  },`)}`;

/** Given the JSON of an order as its message, it looks the order up, refunds it, and repeats what the refund said. */
function clerk({ items }) {
  const start = items.findLastIndex(({ type }) => type === "user");
  const order = JSON.parse(items[start].text);
  const results = items.slice(start).filter(({ type }) => type === "result");
  const name = ["look_up", "refund"][results.length];
  return name ? { calls: [{ name, arguments: order }] } : { text: `Done: ${results.at(-1).text}` };
}

/** A small shop, built for Lambda as a deployment is, with a model to run it. Refunds over 50 need approval. */
export async function buildShop({ files = {}, config = "", platform = "aws" } = {}) {
  const project = createProject({
    "toolround.config.ts": configSource(
      `model: "${anthropic.model}", publicUrl: "https://shop.example.com", ${config}`,
    ),
    "tools/look_up.ts": notingTool({ name: "look_up", settings: "idempotent: true" }),
    "tools/refund.ts": notingTool({ name: "refund", settings: "approval: { when: ({ amount }) => amount > 50 }" }),
    ...files,
  });
  const built = await project.run(["build", "--platform", platform]);
  if (built.code !== 0) throw new Error(built.stderr);
  const model = await startStandIn(anthropic);
  model.always(clerk);
  const bundle = project.path(".toolround/lambda");
  const startsFile = project.path("starts.txt");
  const secrets = { TOOLROUND_API_KEY: apiKey, TOOLROUND_SECRET: linkSecret, ...model.env, STARTS_FILE: startsFile };
  let output = "";

  return {
    project,
    model,
    bundle,
    secrets,
    output: () => output,
    starts: () => (existsSync(startsFile) ? readFileSync(startsFile, "utf8").trim().split("\n") : []),

    /** Starts a process that serves the bundle on these services. */
    async start({ client, resources }, { env = secrets, ...options } = {}) {
      const variables = { ...functionVariables(client.endpoint, resources, {}), ...env };
      const functions = await startFunctions({
        bundle,
        env: variables,
        output: (text) => (output += text),
        ...options,
      });
      return { ...functions, ...operatorAt(functions.url) };
    },

    async close() {
      await model.close();
      project.remove();
    },
  };
}

function operatorAt(url) {
  const request = (path, { json = undefined, headers = {}, ...init } = {}) =>
    fetch(url + path, {
      ...(json && { method: "POST", body: JSON.stringify(json) }),
      headers: { authorization: `Bearer ${apiKey}`, "content-type": "application/json", ...headers },
      ...init,
    });
  async function call(path, json = undefined, headers = {}) {
    const response = await request(path, { json, headers });
    if (!response.ok) throw new Error(`${response.status} from ${path}: ${await response.text()}`);
    return response.json();
  }
  return { request, call };
}
