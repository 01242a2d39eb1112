import { type Client, createClient } from "../../shared/client/index.ts";
import { variable } from "../../shared/runtime/identity.ts";
import { BuildError } from "../build/build-error.ts";
import { localVariables } from "../build/local-variables.ts";
import { locate } from "../build/location.ts";
import { type Arguments, type Flags, UsageError } from "./command.ts";
import { runningServerPort } from "./state-folder.ts";

export const urlFlag: Flags = {
  url: { value: "URL", help: "A deployment, whose key is in TOOLROUND_API_KEY (default: the running dev server)" },
};

/** The operator's client of the deployment at `--url`, or else of this project's dev server. */
export async function connect(args: Arguments): Promise<Client> {
  const location = locate(process.cwd(), args.value("config"));
  const given = args.value("url");
  if (given !== undefined && !/^https?:$/.test(URL.parse(given)?.protocol ?? ""))
    throw new UsageError("--url must start with https:// or http://.");
  const port = given ? undefined : await runningServerPort(location);
  if (!given && !port) throw new BuildError('No dev server was found. Start one with "toolround dev", or pass --url.');
  const token = variable(localVariables(location), "TOOLROUND_API_KEY");
  if (!token) throw new BuildError("Set TOOLROUND_API_KEY to the operator's key.");
  return createClient({
    url: given ?? `http://127.0.0.1:${port}`,
    token,
    retries: 2,
    ...(args.has("user") && { user: args.value("user") }),
  });
}
