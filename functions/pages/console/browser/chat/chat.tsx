import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { ConversationSummary } from "../../../../../shared/client/index.ts";
import { isCrewmateId } from "../../../../../shared/crew/member.ts";
import type { ConversationKey } from "../../../../../shared/runtime/identity.ts";
import { UnknownForm } from "../inbox/unknown-form.tsx";
import { Alert, More, Notice } from "../parts/basics.tsx";
import { Markdown } from "../parts/markdown.tsx";
import { useAction } from "../parts/use-action.ts";
import { linkTo } from "../route.ts";
import { useSession } from "../session.ts";
import { ChatHeader } from "./chat-header.tsx";
import { Composer } from "./composer.tsx";
import { Bubble, TurnView } from "./turn.tsx";
import { useConversation } from "./use-conversation.ts";

const turnsAtOnce = 30;

export function Chat({ owner, id, onView }: ConversationKey & { onView(view?: ConversationSummary): void }) {
  const { client, changed } = useSession();
  const conversation = useMemo(() => client.conversation(id, { owner }), [client, id, owner]);
  const { transcript, view, status, isGone, error } = useConversation(conversation);
  const scroller = useRef<HTMLElement>(null);
  const action = useAction();

  useEffect(() => {
    onView(isGone ? undefined : view);
    return () => onView(undefined);
  }, [view, isGone]);
  useEffect(() => {
    if (status !== "running") changed();
  }, [status, isGone]);

  const { turns, draft, queued } = transcript;
  const [earlier, setEarlier] = useState(0);
  // Fixed on opening, so that a new turn takes nothing from under the reader.
  const start = useMemo(() => turns.length - turnsAtOnce, [status === undefined]);
  const first = Math.max(0, start - earlier);

  if (isGone)
    return (
      <div class="empty">
        <h1>This conversation is gone</h1>
        <p class="lead">
          {error} <a href="#new">Start a new one.</a>
        </p>
      </div>
    );

  const isReadOnly = isCrewmateId(id);
  const canStop = status === "running" || status === "waiting";
  return (
    <>
      <ChatHeader id={id} view={view} status={status} onDelete={isReadOnly ? undefined : () => action.run(remove)} />
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it. */}
      <section class="scroller" ref={scroller} aria-label="Messages" tabIndex={0}>
        {status && (
          <div class="column">
            {first > 0 && <More label="Earlier messages" onClick={() => setEarlier(earlier + turnsAtOnce)} />}
            {turns.slice(first).map((turn, i) => (
              <TurnView key={first + i} turn={turn} conversation={conversation} />
            ))}
            {draft.reasoning && !draft.text && <p class="reasoning">{draft.reasoning}</p>}
            {draft.text && <Markdown text={draft.text} />}
            {status === "running" && !draft.text && <div class="working" />}
            {view?.messages.map(
              (message) =>
                message.role === "user" &&
                queued.has(message.id) && (
                  <Bubble key={message.id} message={message} conversation={conversation} isQueued />
                ),
            )}
            {view?.unknownCalls.map((call) => (
              <div key={call.id} class="card">
                <UnknownForm call={call} />
              </div>
            ))}
            {view?.failedCallbacks?.map(({ status, error }) => (
              <Notice
                tone="warn"
                headline={status === "failed" ? "A callback was given up." : "A callback failed."}
                detail={error}
              />
            ))}
            {status === "failed" && !isReadOnly && (
              <button
                type="button"
                class="button more"
                onClick={() => action.run(() => conversation.retry({ last: 0 }))}
              >
                Retry
              </button>
            )}
          </div>
        )}
      </section>
      <div class="column dock">
        <Alert headline="Reconnecting." error={error} />
        <Alert headline="That did not work." error={action.error} />
        {isReadOnly ? (
          <Notice tone="plain" headline="This is a crewmate's conversation." detail="Only its lead writes here." />
        ) : (
          <Composer
            name={linkTo({ owner, id })}
            placeholder={owner === "operator" ? "Message" : `Write as the operator in the conversation of ${owner}`}
            send={(message) => conversation.send(message).then(() => scroller.current?.scrollTo(0, 0))}
          >
            {canStop && (
              <button type="button" class="button" onClick={() => action.run(() => conversation.cancel({ last: 0 }))}>
                Stop
              </button>
            )}
          </Composer>
        )}
      </div>
    </>
  );

  async function remove() {
    if (!confirm("Delete this conversation, with its files and approvals? This cannot be undone.")) return;
    await conversation.delete();
    changed();
    location.replace("#new");
  }
}
