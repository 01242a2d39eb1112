import type { ApprovalMode, Config } from "../../shared/config/config.ts";
import { type Location, locate } from "../build/location.ts";
import { type Arguments, type Flags, UsageError } from "./command.ts";

/** The flags of every command that reads a project. */
export const projectFlags: Flags = {
  config: { value: "FILE", help: "The config file (default: toolround.config.ts)" },
  model: { value: "PROVIDER/MODEL", help: "The model, such as anthropic/claude-sonnet-5-6" },
  tools: { value: "PATHS", help: "Tool files and folders, in place of tools.paths" },
  require: { value: "PACKAGES", alias: "rq", help: "npm packages that export tools" },
  mcp: { value: "FILE", help: "A JSON file of mcpServers, whose tools join the others" },
  "allowed-tools": { value: "TERMS", alias: "at", help: "Keep only tools whose name holds a term; =name is exact" },
  "rejected-tools": { value: "TERMS", alias: "rt", help: "Then drop tools whose name holds a term" },
  "no-auto-tool-filter": { help: "Offer every permitted tool on every turn" },
  "tool-approval": { value: "MODE", help: "For calls that need approval: ask, approve or deny" },
  verbose: { help: "Log the tools chosen for each turn" },
  debug: { help: "Also log each request to the provider" },
};

const approvalModes: ApprovalMode[] = ["ask", "approve", "deny"];

/** Where the project is, and the settings that the flags give. */
export function readProjectFlags(args: Arguments): Location & { flags: Config; mcpFiles?: string[] } {
  const approval = approvalModes.find((mode) => mode === args.value("tool-approval"));
  if (args.has("tool-approval") && !approval) throw new UsageError("--tool-approval must be ask, approve or deny.");
  const flags: Config = {
    model: args.value("model"),
    verbose: args.has("verbose") || undefined,
    debug: args.has("debug") || undefined,
    tools: {
      paths: args.values("tools"),
      require: args.values("require"),
      allowed: args.values("allowed-tools"),
      rejected: args.values("rejected-tools"),
      autoFilter: args.has("no-auto-tool-filter") ? false : undefined,
      approval,
    },
  };
  // Going through JSON drops the keys that were not given.
  return {
    ...locate(process.cwd(), args.value("config")),
    flags: JSON.parse(JSON.stringify(flags)),
    mcpFiles: args.values("mcp"),
  };
}
