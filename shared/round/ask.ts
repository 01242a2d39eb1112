import { decisionEvents } from "../approval/decision.ts";
import { askQuestion } from "../approval/policy.ts";
import type { Call } from "../conversation/history.ts";
import type { ToolContext } from "../tool/context.ts";
import { type Answer, type QuestionInit, question } from "../tool/question.ts";
import { toMilliseconds } from "../util/duration.ts";
import { deliverDue } from "./deliveries.ts";
import type { Clearance } from "./gate.ts";
import type { Lease } from "./lease.ts";
import type { Supervisor } from "./supervisor.ts";
import { answerIn } from "./toolbox.ts";

const defaultLifetime = 10 * 60_000;
/** Of the invocation's time, what the tool keeps for acting on the answer. */
const timeToFinish = 10_000;

/** `context.ask`, for a tool that cannot pause and be entered again. Its questions are put one at a time. */
export function askerFor(round: Lease, call: Call, clearance: Clearance, supervisor: Supervisor): ToolContext["ask"] {
  let asked: Promise<unknown> = Promise.resolve();
  return (init) => {
    const answer = asked.then((): Answer | Promise<Answer> =>
      supervisor.isWanted()
        ? supervisor.offTheClock(() => askWhileRunning(round, call, clearance, init))
        : { action: "cancel" },
    );
    asked = answer.catch(() => {});
    return answer;
  };
}

async function askWhileRunning(round: Lease, call: Call, clearance: Clearance, init: QuestionInit): Promise<Answer> {
  const { clock, settings } = round.runtime;
  const wanted = init.expiresIn === undefined ? defaultLifetime : toMilliseconds(init.expiresIn);
  const expiresIn = Math.min(wanted, round.timeLeft() - timeToFinish);
  const isRunning = () => round.isHeld() && !call.end;
  if (expiresIn <= 0) return { action: "cancel" };

  const suspend = askQuestion(settings, call, clearance, question({ ...init, expiresIn }));
  const isAsked = await round.commit((conversation, now) =>
    isRunning()
      ? suspend(conversation, now).map((event) =>
          event.type === "suspended" ? { ...event, approval: { ...event.approval, held: true } } : event,
        )
      : [],
  );
  const approval = call.approvals.at(-1);
  if (!isAsked || !approval) return { action: "cancel" };
  await deliverDue(round);

  const { promise, resolve } = Promise.withResolvers<void>();
  const check = () => (approval.decision || !isRunning()) && resolve();
  const clearTimer = clock.after(Math.max(approval.expiresAt - clock.now(), 0), resolve);
  round.log.listeners.add(check);
  check();
  await promise;
  clearTimer();
  round.log.listeners.delete(check);

  const expiry = { status: "expired", by: "toolround", via: "deadline" } as const;
  await round.commit(() => (approval.decision ? [] : decisionEvents(approval, expiry)));
  return answerIn(approval) ?? { action: "cancel" };
}
