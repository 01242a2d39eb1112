import type { Settings } from "../../shared/config/settings.ts";
import { permittedBy, unmatchedTerms } from "../../shared/selection/lists.ts";
import { unknownFields } from "../../shared/tool/unknown-fields.ts";
import { isRecord } from "../../shared/util/json.ts";
import type { ProjectTool } from "./catalog.ts";
import { suggest } from "./suggest.ts";

/** The approvers, agents, tools and fields that are named somewhere and defined nowhere. */
export function brokenReferences(settings: Settings, tools: ProjectTool[]): string[] {
  const problems: string[] = [];
  const expect = (where: string, kind: string, names: string[] | undefined, defined: string[]) => {
    for (const name of names ?? []) {
      if (!defined.includes(name)) problems.push(`${where}: there is no ${kind} "${name}". ${suggest(name, defined)}`);
    }
  };
  const approvers = Object.keys(settings.approvers ?? {});
  const permitted = tools.filter((tool) => tool.permitted);
  for (const { tool, name, source, entry } of permitted) {
    if (typeof tool.approval !== "object") continue;
    const where = `${source.label}: ${name}: approval`;
    expect(`${where}.approvers`, "approver in the config called", tool.approval.approvers, approvers);
    for (const field of tool.approval.editable ?? []) {
      const [fault] = unknownFields(JSON.parse(entry.schema), { [field]: null });
      if (fault) problems.push(`${where}.editable: "${field}": ${fault.message}`);
    }
  }
  for (const [name, agent] of settings.agents) {
    expect(`agents.${name}.approvers`, "approver", agent.approvers, approvers);
    if (!isRecord(agent.toolChoice)) continue;
    const usable = permitted.map((tool) => tool.name).filter(permittedBy(agent.tools));
    expect(`toolChoice of the agent "${name}"`, "permitted tool", [agent.toolChoice.tool], usable);
  }
  const signIn = settings.approvalPage?.signIn;
  if (signIn && !signIn.jwt && !settings.auth?.jwt)
    problems.push("approvalPage.signIn needs a `jwt`, or else auth.jwt.");
  for (const [name, { notify, identities }] of Object.entries(settings.approvers ?? {}))
    if (signIn && notify && !identities?.length)
      problems.push(`approvers.${name}: with approvalPage.signIn, list who may use its links in \`identities\`.`);
  const served = isRecord(settings.mcp) ? settings.mcp.agent : undefined;
  if (served) expect("mcp.agent", "agent", [served], [...settings.agents.keys()]);
  return problems;
}

/** A warning for each term of an allow or reject list that matches no tool. */
export function idleTerms(settings: Settings, names: string[]): string[] {
  const owners = [...settings.agents].map(([name, agent]) => [` of the agent "${name}"`, agent.tools] as const);
  return [["", settings.tools] as const, ...owners].flatMap(([owner, policy]) =>
    (["allowed", "rejected"] as const).flatMap((list) =>
      unmatchedTerms({ [list]: policy?.[list] }, names).map(
        (term) => `"${term}" in the ${list} tools${owner} matches no tool.`,
      ),
    ),
  );
}
