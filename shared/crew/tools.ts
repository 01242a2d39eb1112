import { totalTokens } from "../conversation/agenda.ts";
import type { Crewmate, Event } from "../conversation/events.ts";
import type { Call } from "../conversation/history.ts";
import { modelsOf } from "../runtime/models.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { defineTool } from "../tool/define-tool.ts";
import { errorResult } from "../tool/result.ts";
import type { Tool } from "../tool/tool.ts";
import { own } from "../util/json.ts";
import { assignToolName } from "./address.ts";
import { crewmateId } from "./member.ts";
import { Order } from "./order.ts";

/** Markdown by name. */
export type Skills = Record<string, string>;

const name = {
  type: "string",
  pattern: "^[A-Za-z][A-Za-z0-9_-]{0,39}$",
  description: "The crewmate's name, one word",
} as const;

/** The tools with which a lead manages its crew. */
export function crewTools(skills: Skills): Tool[] {
  const known = Object.keys(skills).sort();
  const training = {
    skills: {
      type: "array",
      items: { type: "string" },
      description: `From: ${known.join(", ") || "none is installed"}`,
    },
    instructions: { type: "string", description: "Its system prompt" },
  } as const;

  const recruit = defineTool({
    name: "recruit_robot",
    description: "Recruit a crewmate: a subagent that you can delegate to.",
    examples: ["Recruit a researcher robot", "Form a crew of subagents"],
    parameters: {
      type: "object",
      properties: { name, model: { type: "string", description: "Defaults to your own" }, ...training },
      required: ["name"],
      additionalProperties: false,
    },
    idempotent: true,
    execute: (args) =>
      order(({ runtime, conversation: { history } }) => {
        const { crewSize } = runtime.settings.limits;
        const taken = args.name.toLowerCase() === "crew" || history.crew.has(args.name.toLowerCase());
        if (taken) throw new Mistake(`The name ${args.name} is taken. Choose another, or use reskill_robot.`);
        if (history.crew.size >= crewSize)
          throw new Mistake(`The crew is at its limit of ${crewSize} (limits.crewSize).`);
        const model = args.model ? configuredModel(runtime, args.model) : history.member?.model;
        return { name: args.name.toLowerCase(), model, skills: args.skills ?? [], role: args.instructions ?? "" };
      }, skills),
  });

  const reskill = defineTool({
    name: "reskill_robot",
    description: "Retrain a crewmate with other skills or instructions. It starts afresh.",
    examples: ["Reskill the robot"],
    parameters: { type: "object", properties: { name, ...training }, required: ["name"], additionalProperties: false },
    idempotent: true,
    execute: (args) =>
      order(({ conversation: { agenda, history } }) => {
        const mate = crewmateNamed(history.crew, args.name);
        if (agenda.calls.some((call) => call.crewmate === mate.id))
          throw new Mistake(`${mate.name} is still at work. Wait for its answer.`);
        return {
          name: mate.name,
          model: mate.model,
          skills: args.skills ?? mate.skills,
          role: args.instructions ?? mate.role,
        };
      }, skills),
  });

  const assign = defineTool({
    name: assignToolName,
    description: "Delegate to a crewmate and await its reply.",
    examples: ["Delegate this to the crew", "Have the recruited robot do it"],
    parameters: {
      type: "object",
      properties: {
        name,
        task: { type: "string", pattern: "\\S", description: "Self-contained: a crewmate has a separate context" },
      },
      required: ["name", "task"],
      additionalProperties: false,
    },
    idempotent: true,
    execute: (args) =>
      forgiving(({ runtime, conversation: { agenda, history }, call }) => {
        const { tokensPerTurn, tokensPerConversation } = runtime.settings.limits;
        const forTurn =
          Math.min(tokensPerTurn, call.message.sent.task?.tokens ?? tokensPerTurn) - (agenda.turn?.tokens ?? 0);
        const left = Math.min(forTurn, tokensPerConversation - totalTokens(history.usage));
        // Tasks run side by side, so each gets a share of what is left.
        const tasks = agenda.calls.filter(({ id }) => history.calls.get(id)?.part.name === assignToolName).length;
        const tokens = Number.isFinite(left) ? Math.floor(left / tasks) : undefined;
        return [{ type: "assigned", call: call.part.id, crewmate: crewmateNamed(history.crew, args.name).id, tokens }];
      }),
  });

  return [assign, recruit, reskill];
}

class Mistake extends Error {}

/** A mistake becomes an error result, and changes nothing. */
function forgiving(decide: Order["decide"]): Order {
  return new Order((scene) => {
    try {
      return decide(scene);
    } catch (error) {
      if (!(error instanceof Mistake)) throw error;
      return [{ type: "finished", call: scene.call.part.id, result: errorResult(error.message) }];
    }
  });
}

type Plan = Pick<Crewmate, "name" | "model" | "skills" | "role">;

/** Gives the planned crewmate a new conversation, with its skills written into its instructions. */
function order(plan: (scene: Parameters<Order["decide"]>[0]) => Plan, skills: Skills): Order {
  return forgiving((scene) => {
    const { agenda, history } = scene.conversation;
    const planned = plan(scene);
    const texts = planned.skills.map((skill) => {
      const text = own(skills, skill);
      if (text === undefined)
        throw new Mistake(`There is no skill "${skill}". There are: ${Object.keys(skills).join(", ") || "none"}.`);
      return text;
    });
    const intro = `You are ${planned.name}, one of a crew. Carry out each task that you are given, and answer with the result.`;
    const instructions = [intro, planned.role, ...texts].filter(Boolean).join("\n\n");
    const crewmate = { ...planned, instructions, id: crewmateId(agenda.incarnation?.id ?? "", history.crewmates.size) };
    return [
      { type: "recruited", crewmate },
      done(scene.call, `${planned.name} is ready. Hand it tasks with ${assignToolName}.`),
    ];
  });
}

const done = ({ part }: Call, text: string): Event => ({
  type: "finished",
  call: part.id,
  result: { parts: [{ type: "text", text }] },
  found: [assignToolName],
});

function crewmateNamed(crew: ReadonlyMap<string, Crewmate>, wanted: string): Crewmate {
  const mate = crew.get(wanted.toLowerCase());
  if (mate) return mate;
  throw new Mistake(`There is no crewmate ${wanted}. The crew is: ${[...crew.keys()].join(", ") || "empty"}.`);
}

function configuredModel(runtime: Runtime, model: string): string {
  const { agents, models } = runtime.settings;
  const configured = new Set([
    ...[...agents.values()].flatMap((agent) => modelsOf(runtime, agent)),
    ...Object.keys(models ?? {}),
  ]);
  if (configured.has(model)) return model;
  throw new Mistake(`The model ${model} is not configured. Use one of: ${[...configured].join(", ")}.`);
}
