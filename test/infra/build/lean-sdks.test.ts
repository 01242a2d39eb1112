import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { findPackageJSON } from "node:module";
import { text } from "node:stream/consumers";
import { pathToFileURL } from "node:url";
import { beforeAll, describe, expect, test } from "vitest";
import { withLeanSdks } from "../../../infra/build/lean-sdks.ts";
import { locate } from "../../../infra/build/location.ts";
import { bundleForNode } from "../../../infra/build/node-bundle.ts";
import { packageModule } from "../../../infra/build/paths.ts";
import { sdkCuts } from "../../../infra/build/sdk-cuts.ts";
import { writeFiles } from "../../../infra/build/write-files.ts";
import { callModel } from "../../support/model-call.ts";
import { createProject } from "../../support/project.ts";

test.each(Object.entries(sdkCuts))("the cuts in %s were checked against the installed version", (name, { version }) => {
  expect(JSON.parse(readFileSync(findPackageJSON(name, import.meta.url), "utf8")).version).toBe(version);
});

async function bundled(name, plugins) {
  using project = createProject({});
  const output = { dir: project.root, entryFileNames: "provider.mjs", codeSplitting: false };
  const entry = { file: packageModule(`shared/providers/${name}/index`) };
  const files = await bundleForNode(locate(project.root), { entry, plugins, output });
  await writeFiles(project.root, files);
  return { ...(await import(pathToFileURL(files[0].path).href)), size: files[0].contents.length };
}

const json = { "content-type": "application/json", "retry-after": "7" };
const failure = {
  type: "error",
  error: { type: "rate_limit_error", message: "Slow down.", details: { error_code: "x" } },
};

// Whole turns go through the cut SDKs in test/system/providers.test.ts.
const answers = {
  "an error of the API": (response) => response.writeHead(429, json).end(JSON.stringify(failure)),
  "a refused key": (response) => response.writeHead(401, json).end("{}"),
  "a proxy's page": (response) => response.writeHead(502, { "content-type": "text/html" }).end("<h1>Bad gateway</h1>"),
  "an error that breaks off": (response) => response.writeHead(500, json).write("{", () => response.destroy()),
  "a lost connection": (response) => response.destroy(),
  "an empty reply": (response) => response.writeHead(200, json).end("{}"),
  "a cancelled request": (_, controller) => controller.abort(new Error("Cancelled.")),
};

describe.each([
  ["anthropic", "claude-sonnet-5-6"],
  ["openai", "gpt-6.1-terra"],
  ["gemini", "gemini-3.8-flash"],
])("the cut SDK of %s", (name, model) => {
  let whole: Awaited<ReturnType<typeof bundled>>;
  let lean: typeof whole;
  beforeAll(async () => {
    whole = await bundled(name, []);
    lean = await withLeanSdks((plugins) => bundled(name, plugins));
  });

  test("is far smaller", () => expect(lean.size).toBeLessThan(whole.size / 2));

  test.each(Object.entries(answers))("sends the same request, and makes the same of %s", async (_, answer) => {
    const requests = [];
    let controller: AbortController;
    await using server = createServer(async (request, response) => {
      requests.push({ url: request.url, headers: request.headers, body: await text(request) });
      answer(response, controller);
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    const prefix = name.toUpperCase();
    const env = { [`${prefix}_API_KEY`]: "key", [`${prefix}_BASE_URL`]: `http://127.0.0.1:${server.address().port}` };
    const outcomes = [];
    for (const { provider } of [whole, lean]) {
      controller = new AbortController();
      const called = callModel(provider, env, { model }, controller.signal);
      outcomes.push(await called.catch((error) => ({ ...error, message: error.message })));
    }
    server.closeAllConnections();
    expect(requests).toEqual([requests[0], requests[0]]);
    expect(outcomes[1]).toEqual(outcomes[0]);
  });
});
