import { distance } from "fastest-levenshtein";
import { approvalModeOf, approversFor, requestApproval, standingApproval } from "../approval/policy.ts";
import { shownArguments } from "../approval/shown-arguments.ts";
import { type Decide, doubtedTools } from "../conversation/conversation.ts";
import type { Call } from "../conversation/history.ts";
import { refused } from "../conversation/outcomes.ts";
import type { CatalogTool } from "../runtime/app.ts";
import { redact } from "../runtime/redact.ts";
import { finderName, findTools } from "../selection/find-tools.ts";
import type { Catalog } from "../selection/offer-types.ts";
import { validateArguments } from "../tool/arguments.ts";
import type { ApprovalRule, Tool } from "../tool/tool.ts";
import { toMilliseconds } from "../util/duration.ts";
import { messageOf } from "../util/errors.ts";
import type { JsonObject } from "../util/json.ts";
import { within } from "../util/within.ts";
import { catalogFor } from "./catalog.ts";
import type { Lease } from "./lease.ts";
import type { Toolbox } from "./toolbox.ts";
import { hookContext } from "./turn.ts";

/** A call that may start. */
export interface Clearance {
  entry: CatalogTool;
  tool: Tool;
  deps: unknown;
  /** As a person would see them, and as `execute` takes them. */
  input: JsonObject;
  args: unknown;
  timeout: number;
}

type Verdict = Clearance | { instead: Decide };

/**
 * Decides whether a call may start now, from the current deployment and not from the one that received it. Anything that
 * throws on the way refuses the call.
 */
export async function gate(round: Lease, toolbox: Toolbox, call: Call): Promise<Verdict> {
  const { clock, settings } = round.runtime;
  try {
    return await within(clock, settings.limits.toolTime, (signal) => examine(round, toolbox, call, signal));
  } catch (error) {
    round.logError("tool_gate_failed", error, { tool: call.part.name });
    return refuse(call, `It could not be checked: ${redact(round.runtime.env, messageOf(error))}`);
  }
}

const refuse = (call: Call, reason: string): Verdict => ({ instead: () => [refused(call, reason)] });

async function examine(round: Lease, toolbox: Toolbox, call: Call, signal: AbortSignal): Promise<Verdict> {
  const { settings } = round.runtime;
  const { history } = round.conversation;
  const { id, name } = call.part;
  const catalog = catalogFor(round, call.message);
  const entry = round.runtime.findTool(name);

  if (!entry && name === finderName && settings.tools.findTools !== false) {
    const { result, found } = await findTools(catalog, call.part.arguments);
    return { instead: () => [{ type: "finished", call: id, result, found }] };
  }
  if (!entry?.load || !catalog.permitted(entry)) return refuse(call, await noSuchTool(catalog, name));
  const tool = await entry.load();
  if (!(await catalog.available(entry)))
    return refuse(call, `It is not available${tool.needs ? `: it needs ${tool.needs}` : ""}.`);

  const granted = standingApproval(call);
  const given = granted?.decision?.arguments ?? granted?.arguments ?? call.part.arguments;
  const checked = await validateArguments(tool, entry.schema, given);
  if ("error" in checked) return refuse(call, `Its arguments are not valid.\n${checked.error}`);
  const args = checked.value;

  const deps = await toolbox.depsOf(tool);
  const context = () => toolbox.contextFor(call, deps, signal);
  const rule: ApprovalRule | undefined = tool.approval === true ? {} : tool.approval || undefined;
  const agent = settings.agents.get(history.agent);
  const mode = approvalModeOf(settings, agent, call.message);
  // A step that follows a crash or an answer has been let through once, and may itself have made a precondition false.
  const isFirstStart = call.starts === 0;

  const repeatsUnknown = isFirstStart && doubtedTools(round.conversation, call.message).includes(name);
  const isGated = repeatsUnknown || granted || (rule && isFirstStart && (await rule.when?.(args, context())) !== false);
  if (isGated && mode === "deny") return refuse(call, 'It needs approval, and `tools.approval` is "deny".');

  const input = await shownArguments(tool, entry.schema, given, args);
  const approvers = approversFor(rule?.approvers, agent);
  const isCovered = granted?.digest === entry.digest && String(granted.approvers) === String(approvers);
  // `approve` waives what a tool asks for. It never waives the risk of doing something twice.
  if (isGated && !isCovered && (mode === "ask" || repeatsUnknown)) {
    const caution = repeatsUnknown ? cautions.unknown : granted && cautions.changed;
    return { instead: requestApproval(settings, call, { entry, input, rule, approvers, caution }) };
  }

  if (isFirstStart) {
    const passed = rule?.check ? await rule.check(args, context()) : true;
    if (passed !== true)
      return refuse(call, `Its precondition does not hold${typeof passed === "string" ? `: ${passed}` : "."}`);
    const step = agent?.hooks?.beforeTool && {
      ...hookContext(round, call.message),
      tool: name,
      callId: id,
      arguments: structuredClone(input),
    };
    const steering = step && (await agent?.hooks?.beforeTool?.(step));
    if (steering && "deny" in steering) return refuse(call, steering.deny);
  }
  const timeout = tool.timeout === undefined ? settings.limits.toolTime : toMilliseconds(tool.timeout);
  return { entry, tool, deps, input, args, timeout };
}

const cautions = {
  unknown:
    "An earlier call of this tool was interrupted, and nobody knows yet whether it took effect. This may repeat it.",
  changed: "The tool has changed since this call was approved.",
};

/** A rejected tool reads like one that does not exist, and only permitted ones are suggested. */
async function noSuchTool(catalog: Catalog, name: string): Promise<string> {
  const wanted = name.toLowerCase().slice(0, 128);
  const ranked = catalog.app.tools.filter(catalog.permitted).map((tool) => {
    const candidate = tool.name.toLowerCase();
    const overlaps = candidate.includes(wanted) || wanted.includes(candidate);
    return { tool, gap: distance(wanted, candidate) - (overlaps ? 1000 : 0) };
  });
  const nearest: string[] = [];
  for (const { tool } of ranked.sort((a, b) => a.gap - b.gap).slice(0, 3))
    if (await catalog.available(tool)) nearest.push(tool.name);
  return `No tool of that name may be used.${nearest.length > 0 ? ` The nearest are: ${nearest.join(", ")}.` : ""}`;
}
