import { createMcpHandler, ProtocolError, ProtocolErrorCode, Server } from "@modelcontextprotocol/server";
import { defaultAgent } from "../../config/settings.ts";
import { reachableAgent } from "../../conversation/admission.ts";
import type { CatalogTool } from "../../runtime/app.ts";
import type { Caller } from "../../runtime/identity.ts";
import { catalogOf } from "../../runtime/permission.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import { stackOf } from "../../util/errors.ts";
import type { JsonObject } from "../../util/json.ts";
import { Problem } from "../../util/problem.ts";
import { implementation } from "../implementation.ts";
import { answerCall } from "./call.ts";
import { failure } from "./results.ts";

/** Answers one request of any revision. `parsedBody` is its body, which the caller has read within our limits. */
export function serveMcp(runtime: Runtime, caller: Caller, request: Request, parsedBody: unknown): Promise<Response> {
  const { settings } = runtime;
  const served = (typeof settings.mcp === "object" && settings.mcp.agent) || defaultAgent;
  const { name: agent } = reachableAgent(settings, served, caller);
  return createMcpHandler(() => createServer(runtime, caller, agent), { logger: {} }).fetch(request, { parsedBody });
}

function createServer(runtime: Runtime, caller: Caller, agent: string): Server {
  const catalog = catalogOf(runtime, { agent, owner: caller.owner, caller });
  // A crew needs a conversation that goes on, and here each call has its own.
  const isServed = async (tool: CatalogTool) =>
    !tool.crew && catalog.permitted(tool) && (await catalog.available(tool));
  const server = new Server(implementation, { capabilities: { tools: {} } });

  server.setRequestHandler("tools/list", async () => {
    const served = await Promise.all(runtime.app.tools.map(isServed));
    const tools = runtime.app.tools.filter((_, i) => served[i]);
    return {
      tools: tools.map(({ name, description, schema }) => ({ name, description, inputSchema: JSON.parse(schema) })),
    };
  });

  server.setRequestHandler("tools/call", async ({ params }, { mcpReq }) => {
    const call = { name: params.name, arguments: (params.arguments ?? {}) as JsonObject };
    const tool = runtime.findTool(call.name);
    if (!tool || !(await isServed(tool)))
      throw new ProtocolError(
        ProtocolErrorCode.InvalidParams,
        `There is no tool ${JSON.stringify(call.name.slice(0, 128))}.`,
      );
    try {
      return await answerCall({ runtime, caller, agent, call }, mcpReq);
    } catch (error) {
      if (error instanceof ProtocolError) throw error;
      if (error instanceof Problem && error.status < 500) return failure(error.message);
      runtime.log({ level: "error", event: "mcp_call_failed", tool: call.name, error: stackOf(error) });
      throw new ProtocolError(ProtocolErrorCode.InternalError, "The request failed, and the call may have started.");
    }
  });
  return server;
}
