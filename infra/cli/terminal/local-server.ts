import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { createClient } from "../../../shared/client/index.ts";
import { variable } from "../../../shared/runtime/identity.ts";
import type { LogLine } from "../../../shared/runtime/platform.ts";
import { bundleWorker } from "../../build/cloudflare/worker.ts";
import { wranglerConfigOf } from "../../build/cloudflare/wrangler-config.ts";
import { localVariables } from "../../build/local-variables.ts";
import { localMcpVariables } from "../../mcp/local.ts";
import type { Arguments } from "../command.ts";
import { openProject } from "../open-project.ts";
import { choosePort } from "../port.ts";
import { claimOwnFolder } from "./own-folder.ts";
import { note } from "./screen.ts";

/** Serves the project as `toolround dev` does, for this process alone. It ends when the process does. */
export async function startLocalServer(args: Arguments) {
  const [project, port] = await Promise.all([openProject(args), choosePort("0")]);
  const url = `http://127.0.0.1:${port}`;
  const folder = claimOwnFolder(project);
  const withoutConsole = { ...project, settings: { ...project.settings, console: false } };
  const [files, { localRuntime }] = await Promise.all([
    bundleWorker(withoutConsole, join(folder, "build"), { local: true, publicUrl: url }),
    import("../../build/cloudflare/local-runtime.ts"),
  ]);

  const given = localVariables(project);
  const secret = (name: string) => variable(given, name) ?? randomBytes(32).toString("base64url");
  const token = secret("TOOLROUND_API_KEY");
  const variables = {
    ...given,
    ...(await localMcpVariables(project)),
    TOOLROUND_API_KEY: token,
    TOOLROUND_SECRET: secret("TOOLROUND_SECRET"),
  };
  const verbose = Boolean(project.settings.verbose || project.settings.debug);
  await localRuntime(port, folder, (line) => showLog(line, verbose)).serve({
    files,
    variables,
    wranglerConfig: wranglerConfigOf(project),
  });
  return {
    client: createClient({ url, token, retries: 2, ...(args.has("user") && { user: args.value("user") }) }),
    url: variable(given, "TOOLROUND_API_KEY") && url,
    verbose,
  };
}

/** The conversation's own events tell of these, so only `--verbose` adds their stacks. */
const toldElsewhere = ["tool_failed", "tool_gate_failed", "model_step_failed"];

function showLog(text: string, verbose: boolean): void {
  const line = parseLogLine(text);
  if (!line) note(text);
  else if (line.level === "debug") note(`Request to ${line.model}: ${JSON.stringify(line.payload, null, 2)}`);
  else if (line.level !== "info" && (verbose || !toldElsewhere.includes(line.event)))
    note(`${line.event}: ${line.error}`, "yellow");
}

/** Anything else is a tool's own output. */
function parseLogLine(text: string): LogLine | undefined {
  try {
    return /^\{"level":"\w+","event":"/.test(text) ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}
