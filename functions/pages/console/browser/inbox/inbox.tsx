import { useMemo } from "preact/hooks";
import type { ApprovalPage, ApprovalView, UnknownCallView } from "../../../../../shared/client/index.ts";
import { Alert, More, Pill } from "../parts/basics.tsx";
import type { Pages } from "../parts/use-pages.ts";
import { Text } from "../parts/values.tsx";
import { linkTo } from "../route.ts";
import { ApprovalCard } from "./approval-card.tsx";
import { UnknownForm } from "./unknown-form.tsx";

type Request = ApprovalView | UnknownCallView;

/** A closed request keeps its place and a new one goes last, so that no other button slides under the pointer. */
export function Inbox({ pages, error, more }: Pages<ApprovalPage>) {
  const seen = useMemo(() => new Map<string, Request>(), []);
  const listed = [
    ...(pages ?? []).flatMap(({ items }) => items).sort((a, b) => a.requestedAt.localeCompare(b.requestedAt)),
    ...(pages ?? []).flatMap(({ unknownCalls }) => unknownCalls),
  ];
  for (const request of listed) seen.set(request.id, request);
  const open = new Set(listed.map(({ id }) => id));

  return (
    <div class="page">
      <div class="column">
        <h1>Inbox</h1>
        <p class="lead">Approvals, questions and unknown outcomes, from every conversation.</p>
        {[...seen.values()].map((request) => (
          // One that is missing may only have moved to a page that is not read yet.
          <Card key={request.id} request={request} isClosed={!more && !open.has(request.id)} />
        ))}
        {pages && !more && open.size === 0 && <p class="nothing">Nothing is waiting for you.</p>}
        <Alert headline="The inbox could not be read." error={error} />
        <More label="More requests" onClick={more} />
      </div>
    </div>
  );
}

const Card = ({ request, isClosed }: { request: Request; isClosed: boolean }) => (
  <article class="card">
    <div class="card-header">
      <h2>
        <code>
          <Text text={request.tool} />
        </code>
      </h2>
      {isClosed && <Pill tone="plain" label="Closed" />}
      <a href={linkTo(request.conversation)} title="Open the conversation">
        {request.conversation.id}
      </a>
    </div>
    <fieldset disabled={isClosed}>
      {"status" in request ? <ApprovalCard approval={request} /> : <UnknownForm call={request} />}
    </fieldset>
  </article>
);
