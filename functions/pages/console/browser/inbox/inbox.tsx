import { useState } from "preact/hooks";
import type { ApprovalPage, ApprovalView } from "../../../../../shared/client/index.ts";
import type { ConversationKey } from "../../../../../shared/runtime/identity.ts";
import { Alert, More } from "../parts/basics.tsx";
import type { Pages } from "../parts/use-pages.ts";
import { Text } from "../parts/values.tsx";
import { linkTo } from "../route.ts";
import { ApprovalCard } from "./approval-card.tsx";
import { UnknownCard } from "./unknown-card.tsx";

export function Inbox({ pages, error, more }: Pages<ApprovalPage>) {
  // What was decided here keeps its place, and what is new goes last.
  const [decided, setDecided] = useState<ApprovalView[]>([]);
  const byId = new Map([...(pages?.flatMap(({ items }) => items) ?? []), ...decided].map((item) => [item.id, item]));
  const approvals = [...byId.values()].sort((a, b) => (a.requestedAt + a.id).localeCompare(b.requestedAt + b.id));
  const unknown = pages?.flatMap(({ unknownCalls }) => unknownCalls) ?? [];

  return (
    <div class="page">
      <div class="column">
        <h1>Inbox</h1>
        <p class="lead">Approvals, questions and unknown outcomes, from every conversation.</p>
        <Alert headline="The inbox could not be read." error={error} />
        {approvals.map((approval) => (
          <article key={approval.id} class="card">
            <Heading {...approval} />
            <ApprovalCard approval={approval} onDecided={(view) => setDecided((all) => [...all, view])} />
          </article>
        ))}
        {unknown.map((call) => (
          <UnknownCard key={call.id} call={call} heading={<Heading {...call} />} />
        ))}
        {pages && !more && approvals.length + unknown.length === 0 && (
          <p class="nothing">Nothing is waiting for you.</p>
        )}
        <More label="More requests" onClick={more} />
      </div>
    </div>
  );
}

const Heading = ({ tool, conversation }: { tool: string; conversation: ConversationKey }) => (
  <div class="card-header">
    <h2>
      <code>
        <Text text={tool} />
      </code>
    </h2>
    <a href={linkTo(conversation)}>Open the conversation</a>
  </div>
);
