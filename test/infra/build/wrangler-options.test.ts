import { statSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { wranglerOptions } from "../../../infra/build/cloudflare/wrangler-options.ts";
import { createProject } from "../../support/project.ts";

test("wrangler's answer is kept until the config or the environment changes", async () => {
  const config = (value) => ({ "wrangler.toml": `[vars]\nA = "${value}"\n[env.staging.vars]\nA = "staged"` });
  using project = createProject(config("first"));
  const read = async () => (await wranglerOptions(project.path("wrangler.toml"), project.root)).workerOptions.bindings;
  const writtenAt = () => statSync(project.path("wrangler-options"), { bigint: true }).mtimeNs;

  expect(await read()).toEqual({ A: "first" });
  const before = writtenAt();
  expect([await read(), writtenAt()]).toEqual([{ A: "first" }, before]);
  project.write(config("second"));
  expect(await read()).toEqual({ A: "second" });
  vi.stubEnv("CLOUDFLARE_ENV", "staging");
  expect(await read()).toEqual({ A: "staged" });
  project.write({ "wrangler-options": "half-written" });
  expect(await read()).toEqual({ A: "staged" });
});
