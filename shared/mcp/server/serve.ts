import { createMcpHandler, ProtocolError, ProtocolErrorCode, Server, type Tool } from "@modelcontextprotocol/server";
import { defaultAgent } from "../../config/settings.ts";
import { reachableAgents } from "../../conversation/admission.ts";
import type { CatalogTool } from "../../runtime/app.ts";
import type { Caller } from "../../runtime/identity.ts";
import { catalogOf } from "../../runtime/permission.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import { stackOf } from "../../util/errors.ts";
import { isRecord, type JsonObject, nestsDeeperThan } from "../../util/json.ts";
import { Problem } from "../../util/problem.ts";
import { implementation } from "../implementation.ts";
import { answerCall } from "./call.ts";
import { failure } from "./result.ts";

/** Answers one request of an authenticated MCP client, in whichever revision it speaks. Nothing is kept in between. */
export function serveMcp(runtime: Runtime, caller: Caller, request: Request): Promise<Response> {
  const { mcp, limits } = runtime.settings;
  const agent = (typeof mcp === "object" && mcp.agent) || defaultAgent;
  if (!reachableAgents(runtime.settings, caller).some(({ name }) => name === agent))
    throw new Problem("forbidden", "These tools are served to the operator only.");
  const options = { maxRequestBodySize: Math.min(limits.bodyBytes, Number.MAX_SAFE_INTEGER), logger: {} };
  return createMcpHandler(() => serverFor(runtime, caller, agent), options).fetch(request);
}

function serverFor(runtime: Runtime, caller: Caller, agent: string): Server {
  const server = new Server(implementation, { capabilities: { tools: {} } });
  const catalog = catalogOf(runtime, { agent, owner: caller.owner, caller });
  // A crew lives in one conversation, and here each call has its own.
  const isServed = async (tool: CatalogTool) => !tool.crew && catalog.permitted(tool) && catalog.available(tool);

  server.setRequestHandler("tools/list", async () => {
    const tools: Tool[] = [];
    for (const tool of runtime.app.tools) {
      const { name, description, schema } = tool;
      if (await isServed(tool))
        tools.push({ name, description, inputSchema: { type: "object", ...JSON.parse(schema) } });
    }
    return { tools };
  });

  server.setRequestHandler("tools/call", async ({ params: { name, arguments: input } }, { mcpReq }) => {
    const tool = runtime.findTool(name);
    if (!tool || !(await isServed(tool)))
      throw new ProtocolError(
        ProtocolErrorCode.InvalidParams,
        `There is no tool ${JSON.stringify(name.slice(0, 128))}.`,
      );
    const { bodyDepth } = runtime.settings.limits;
    if (nestsDeeperThan(input, bodyDepth)) return failure(`The arguments nest deeper than ${bodyDepth} levels.`);
    const call = { name, arguments: (isRecord(input) ? input : {}) as JsonObject };
    try {
      return await answerCall({ runtime, caller, agent, call }, mcpReq);
    } catch (error) {
      if (error instanceof Problem) return failure(error.message);
      runtime.log({ level: "error", event: "request_failed", error: stackOf(error) });
      throw new ProtocolError(
        ProtocolErrorCode.InternalError,
        "Something went wrong. The operator's log has the details.",
      );
    }
  });
  return server;
}
