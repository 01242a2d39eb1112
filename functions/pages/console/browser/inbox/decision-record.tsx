import type { ApprovalView } from "../../../../../shared/client/index.ts";
import { own, sameJson } from "../../../../../shared/util/json.ts";
import { deciderOf, endings } from "../../../approval/endings.ts";
import { Notice } from "../parts/basics.tsx";
import { Rows } from "../parts/values.tsx";

export function DecisionRecord({
  status,
  question,
  decision,
  arguments: asked,
}: ApprovalView & { status: keyof typeof endings }) {
  const { tone, ofCall, ofQuestion, cause } = endings[status];
  const edits = Object.entries(decision?.arguments ?? {}).filter(([name, value]) => !sameJson(value, own(asked, name)));
  const entered = decision?.content ?? Object.fromEntries(edits);
  const decider = cause || !decision ? cause.trim() : `${deciderOf(decision)} decided${decision.reason ? ":" : "."}`;
  return (
    <>
      <Notice
        tone={tone}
        headline={`${question ? ofQuestion : ofCall}${edits.length > 0 ? " with changes" : ""}.`}
        detail={[question?.message, decider, decision?.reason].filter(Boolean).join(" ")}
      />
      {Object.keys(entered).length > 0 && <Rows values={entered} />}
    </>
  );
}
