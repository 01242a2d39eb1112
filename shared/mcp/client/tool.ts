import type { CatalogTool } from "../../runtime/app.ts";
import type { Tool } from "../../tool/tool.ts";
import type { Duration } from "../../util/duration.ts";
import type { JsonObject } from "../../util/json.ts";
import type { Address } from "./endpoint.ts";

/** What ties an entry of the catalogue to a server's tool. */
export interface Link {
  server: string;
  /** Absent when a local command provides it. */
  address?: Address;
  protocolVersion: string;
  /** The server's own name for the tool. */
  tool: string;
  approval: boolean;
  timeout?: Duration;
  isLocalBuild?: boolean;
}

/** A pinned tool as an ordinary one. The SDK is evaluated only when a call really starts. */
export function mcpTool(entry: Pick<CatalogTool, "name" | "description" | "schema">, link: Link): Tool<JsonObject> {
  const parameters = JSON.parse(entry.schema);
  return {
    name: entry.name,
    description: entry.description,
    parameters,
    approval: link.approval,
    timeout: link.timeout,
    execute: async (args, context) => (await import("./call.ts")).callTool({ link, parameters, args }, context),
  };
}
