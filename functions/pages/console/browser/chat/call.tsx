import { revealHidden } from "../../../../../shared/approval/hidden-characters.ts";
import type { ConversationClient } from "../../../../../shared/client/index.ts";
import type { Json } from "../../../../../shared/util/json.ts";
import { ApprovalCard } from "../inbox/approval-card.tsx";
import { Disclosure, Link, Pill } from "../parts/basics.tsx";
import { Rows, Text } from "../parts/values.tsx";
import { Attachments } from "./attachments.tsx";
import type { CallStep } from "./transcript.ts";

const outcomes = {
  refused: { tone: "plain", label: "Not run" },
  denied: { tone: "bad", label: "Denied" },
  interrupted: { tone: "plain", label: "Interrupted" },
  unknown: { tone: "warn", label: "Outcome unknown" },
} as const;

function stateOf({ result, approvals, isRelayed, isStarted }: CallStep): Parameters<typeof Pill>[0] {
  if (result?.outcome) return outcomes[result.outcome];
  if (result) return result.isError ? { tone: "bad", label: "Failed" } : { tone: "good", label: "Done" };
  if (approvals.values().some(({ status }) => status === "pending")) return { tone: "warn", label: "Waiting" };
  if (isRelayed) return { tone: "plain", label: "A crewmate's call" };
  return isStarted ? { tone: "busy", label: "Running" } : { tone: "plain", label: "Not started" };
}

const asText = (value: Json) => (typeof value === "string" ? value : JSON.stringify(value));

/** One line's worth. The whole is a click away. */
const glimpse = (text: string) => revealHidden(text.slice(0, 200));

export function Call({ call, conversation }: { call: CallStep; conversation: ConversationClient }) {
  const { tool, result, progress } = call;
  const approvals = [...call.approvals.values()];
  const input = approvals.findLast(({ question }) => !question)?.decision?.arguments ?? call.arguments;
  const news = result ? result.text : progress !== undefined && asText(progress);
  const summary = (
    <>
      <code>
        <Text text={tool} />
      </code>
      <span class="glimpse">{glimpse(Object.values(input).map(asText).join(", "))}</span>
      <Pill {...stateOf(call)} />
      {news && <span class="glimpse news">{glimpse(news)}</span>}
    </>
  );
  return (
    <div class="call">
      <Disclosure summary={summary}>
        {() => (
          <>
            <Rows values={input} />
            {result?.text && (
              <pre>
                <Text text={result.text} />
              </pre>
            )}
            {result?.sources?.map(({ source, title, text }) => (
              <p>
                <Link to={source}>
                  <Text text={title} />
                </Link>{" "}
                <small>
                  <Text text={text} />
                </small>
              </p>
            ))}
          </>
        )}
      </Disclosure>
      {approvals.map((approval) => (
        <ApprovalCard key={approval.id} approval={approval} />
      ))}
      <Attachments files={result?.attachments} conversation={conversation} />
    </div>
  );
}
