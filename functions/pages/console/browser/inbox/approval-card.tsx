import { useRef, useState } from "preact/hooks";
import { readValues } from "../../../../../shared/approval/field-text.ts";
import { fieldsOf, hintFor } from "../../../../../shared/approval/fields.ts";
import { holdsHidden } from "../../../../../shared/approval/hidden-characters.ts";
import { type ApprovalView, ToolroundError, type Verdict } from "../../../../../shared/client/index.ts";
import { defaultLimits } from "../../../../../shared/config/limits.ts";
import { Link, Notice, Time } from "../parts/basics.tsx";
import { Rows, Text, valueRow } from "../parts/values.tsx";
import { useSession } from "../session.ts";
import { ChoiceForm } from "./choice-form.tsx";
import { DecisionRecord } from "./decision-record.tsx";
import { FieldRow } from "./field-row.tsx";

/** A request for permission or an answer: its form while it is pending, and its record after. */
export function ApprovalCard({ approval }: { approval: ApprovalView }) {
  const { client, changed } = useSession();
  const [closed, setClosed] = useState<{ view: ApprovalView; isTooLate: boolean }>();
  const card = useRef<HTMLDivElement>(null);

  async function decide(verdict: Verdict) {
    const outcome = await client.decide(approval.id, verdict).then(
      (view) => ({ view, isTooLate: false }),
      (error) => {
        if (error instanceof ToolroundError && error.approval) return { view: error.approval, isTooLate: true };
        throw error;
      },
    );
    setClosed(outcome);
    changed();
    // The button that had the focus is gone.
    card.current?.focus({ preventScroll: true });
  }

  const view = closed?.view ?? approval;
  return (
    <div class="approval" ref={card} tabIndex={-1}>
      {closed?.isTooLate && (
        <Notice tone="warn" headline="This changed nothing." detail="The request was already closed." />
      )}
      {view.status === "pending" ? (
        <Pending approval={view} decide={decide} />
      ) : (
        <DecisionRecord {...view} status={view.status} />
      )}
    </div>
  );
}

function Pending({ approval, decide }: { approval: ApprovalView; decide(verdict: Verdict): Promise<void> }) {
  const { question, description, requester, approvers, caution, parameters = {}, notifications = [] } = approval;
  const isQuestion = question !== undefined;
  const fields = fieldsOf(approval);
  const rows = new Map([
    ...Object.entries(isQuestion ? {} : approval.arguments).map(
      ([name, value]) => [name, valueRow(name, value, hintFor(parameters, name))] as const,
    ),
    ...fields.map(
      (field) => [field.name, <FieldRow key={field.name} field={field} isQuestion={isQuestion} />] as const,
    ),
  ]);

  function approve(reason: string | undefined, form: URLSearchParams) {
    const values = readValues(fields, form, { deepest: defaultLimits.bodyDepth, isQuestion });
    return decide({ decision: "approve", reason, [question?.schema ? "content" : "arguments"]: values });
  }

  return (
    <ChoiceForm
      remark="Reason"
      yes={{ label: isQuestion ? (question.url ? "I have done this" : "Answer") : "Approve", act: approve }}
      no={{ label: isQuestion ? "Decline" : "Deny", act: (reason) => decide({ decision: "deny", reason }) }}
    >
      <p class={isQuestion ? "question" : undefined}>
        <Text text={question?.message ?? description} />
      </p>
      <p class="about">
        <span>
          Requested by <Text text={requester} />
        </span>
        {approvers.length > 0 && <span>For {approvers.join(" or ")} to decide</span>}
        <span>
          Expires <Time at={approval.expiresAt} />
        </span>
      </p>
      {caution && <Notice tone="warn" headline="Take care." detail={caution} />}
      {holdsHidden(approval.arguments) && (
        <Notice tone="warn" headline="There are hidden characters." detail="Each is marked with its code." />
      )}
      {notifications.map(
        ({ approver, status, error }) =>
          error &&
          status !== "delivered" && (
            <Notice
              tone="bad"
              headline={`Notifying ${approver} failed${status === "pending" ? ", and will be tried again" : ""}.`}
              detail={error}
            />
          ),
      )}
      {question?.url && (
        <Link to={question.url} class="destination">
          <b>Open {URL.parse(question.url)?.host}</b> <small>{URL.parse(question.url)?.href}</small>
        </Link>
      )}
      {rows.size > 0 && <dl class="rows">{[...rows.values()]}</dl>}
      {isQuestion && Object.keys(approval.arguments).length > 0 && (
        <>
          <p class="hint">Arguments of the call</p>
          <Rows values={approval.arguments} />
        </>
      )}
    </ChoiceForm>
  );
}
