import { Hono } from "hono/tiny";
import type { ToolView } from "../../shared/client/types.ts";
import { defaultAgent } from "../../shared/config/settings.ts";
import { reachableAgent, reachableAgents } from "../../shared/conversation/admission.ts";
import { modelsOf } from "../../shared/runtime/models.ts";
import { catalogOf } from "../../shared/runtime/permission.ts";
import { Problem } from "../../shared/util/problem.ts";
import type { Api } from "../http/context.ts";
import { pageParameters } from "../http/input.ts";

export const tools = new Hono<Api>()
  .get("/tools", async (c) => {
    const [runtime, caller] = [c.get("runtime"), c.get("caller")];
    const { name: agent } = reachableAgent(runtime.settings, c.req.query("agent") ?? defaultAgent, caller);
    const catalog = catalogOf(runtime, { agent, owner: caller.owner, caller });
    const isOperator = caller.kind === "operator";
    const query = c.req.query("q")?.trim().toLowerCase() ?? "";
    const { cursor = "0", limit } = pageParameters(c, 1000);
    if (!/^\d+$/.test(cursor)) throw new Problem("invalid_request", "The cursor is not valid.");

    const items: ToolView[] = [];
    for (const [position, tool] of runtime.app.tools.entries().drop(Number(cursor))) {
      const { name, description, source, schema, load } = tool;
      if (!`${name}\n${description}`.toLowerCase().includes(query)) continue;
      const usable = catalog.permitted(tool) && (await catalog.available(tool));
      if (!usable && !isOperator) continue;
      if (items.length === limit) return c.json({ items, cursor: String(position) });
      items.push({
        name,
        description,
        usable,
        parameters: load && JSON.parse(schema),
        source: isOperator ? source : undefined,
      });
    }
    return c.json({ items });
  })

  .get("/agents", (c) => {
    const runtime = c.get("runtime");
    const agents = reachableAgents(runtime.settings, c.get("caller"));
    return c.json({ items: agents.map((agent) => ({ name: agent.name, model: modelsOf(runtime, agent)[0] })) });
  });
