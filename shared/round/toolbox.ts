import { attachmentsOf } from "../conversation/attachments.ts";
import type { ToolResult } from "../conversation/content.ts";
import type { Approval, Call } from "../conversation/history.ts";
import { redactFailure } from "../runtime/redact.ts";
import { userDisk } from "../runtime/user-disk.ts";
import { userState } from "../runtime/user-state.ts";
import type { ToolContext } from "../tool/context.ts";
import type { Answer } from "../tool/question.ts";
import { errorResult, toResult } from "../tool/result.ts";
import type { Tool } from "../tool/tool.ts";
import { within } from "../util/within.ts";
import type { Lease } from "./lease.ts";

export type Toolbox = ReturnType<typeof createToolbox>;

/** What one round gives to the tools that it runs. */
export function createToolbox(round: Lease) {
  const { runtime, log, conversation } = round;
  const { env, store, platform } = runtime;
  const attachments = attachmentsOf(store.attachments, conversation.agenda.incarnation?.id ?? "");
  const setups = new Map<Tool, unknown>();

  async function readAttachment(id: string) {
    const file = conversation.history.files.find((candidate) => candidate.id === id);
    if (!file) throw new Error(`This conversation has no attachment with the id ${JSON.stringify(id)}.`);
    return attachments.read(file);
  }

  return {
    async depsOf(tool: Tool): Promise<unknown> {
      if (!setups.has(tool)) setups.set(tool, tool.setup?.(env));
      return setups.get(tool);
    },

    contextFor(call: Call, deps: unknown, signal: AbortSignal, ask = cannotAsk): ToolContext<unknown> {
      const { id } = call.part;
      const questions = pauses(call).filter(({ question }) => question);
      return {
        deps,
        env,
        caller: structuredClone(call.message.sent.caller),
        conversation: { ...log.key },
        platform: platform.name,
        idempotencyKey: (call.key ?? id) + (questions.length === 0 ? "" : `_${questions.length}`),
        signal,
        progress: (update) => round.live.progress(id, update),
        state: userState(store.values, log.key.owner, "tool"),
        disk: platform.disk && userDisk(platform.disk, log.key.owner),
        attachments: { list: () => structuredClone(conversation.history.files), read: readAttachment },
        answer: answerIn(questions.at(-1)),
        ask,
      };
    },

    async resultOf(returned: unknown): Promise<ToolResult> {
      const { limits } = runtime.settings;
      const convert = async (signal: AbortSignal) =>
        redactFailure(env, await toResult(returned, { saveFile: attachments.save, limits, signal }));
      return within(runtime.clock, limits.toolTime, convert).catch(() =>
        errorResult("The tool did run, but its files took too long to fetch and store."),
      );
    },
  };
}

const actions = { approved: "accept", denied: "decline", expired: "cancel", cancelled: "cancel" } as const;

const cannotAsk: ToolContext["ask"] = () => Promise.reject(new Error("Only `execute` can ask a question."));

/** The approvals and questions for which a call stopped running. */
export const pauses = (call: Call): Approval[] => call.approvals.filter(({ held }) => !held);

export function answerIn(approval: Approval | undefined): Answer | undefined {
  const { question, decision } = approval ?? {};
  return (
    decision && structuredClone({ action: actions[decision.status], content: decision.content, state: question?.state })
  );
}
