import type { Client, OutgoingMessage } from "../../../shared/client/index.ts";
import { type Arguments, UsageError } from "../command.ts";
import { connect } from "../connect.ts";
import { warn } from "../output.ts";
import { projectFlags, readProjectFlags } from "../project-flags.ts";

/** The server that the terminal talks to. */
export interface Server {
  client: Client;
  /** Whether it ends with this process. */
  isLocal: boolean;
  /** Where `toolround approvals` can reach it. Absent when only this process knows its key. */
  url: string | undefined;
  /** Whether to show the tools picked for each turn. */
  verbose: boolean;
  /** What goes with each message. */
  message: Pick<OutgoingMessage, "agent" | "tools">;
}

const flagsOfRequests = ["config", "allowed-tools", "rejected-tools", "tool-approval", "verbose", "debug"];

export async function openServer(args: Arguments): Promise<Server> {
  const agent = args.value("agent");
  const url = args.value("url");
  if (url === undefined) {
    const { startLocalServer } = await import("./local-server.ts");
    return { ...(await startLocalServer(args)), isLocal: true, message: { agent } };
  }
  const { allowed, rejected, approval } = readProjectFlags(args).flags.tools ?? {};
  const stray = Object.keys(projectFlags).find((flag) => args.has(flag) && !flagsOfRequests.includes(flag));
  if (stray || approval === "approve")
    throw new UsageError(`--${stray ?? "tool-approval approve"} cannot go with --url: the deployment decides that.`);
  if (args.has("debug"))
    warn("A deployment's requests to its provider are in its own logs, with TOOLROUND_DEBUG=true.");
  const message = { agent, tools: { allowed, rejected, approval } };
  return {
    client: await connect(args),
    isLocal: false,
    url,
    verbose: args.has("verbose") || args.has("debug"),
    message,
  };
}
