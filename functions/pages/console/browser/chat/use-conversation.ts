import { useEffect, useMemo, useState } from "preact/hooks";
import {
  type ConversationClient,
  type ConversationView,
  type Status,
  ToolroundError,
} from "../../../../../shared/client/index.ts";
import { messageOf } from "../../../../../shared/util/errors.ts";
import { useVisible } from "../parts/use-visible.ts";
import { Transcript } from "./transcript.ts";

const reconnectPause = 2000;

interface Connection {
  /** Known once the stored events have all come. */
  status?: Status;
  isGone?: boolean;
  error?: string;
}

/** Follows a conversation. `view` has what its events do not tell, with only the waiting ones as `messages`. */
export function useConversation(conversation: ConversationClient) {
  const transcript = useMemo(() => new Transcript(), [conversation]);
  const [connection, setConnection] = useState<Connection>({});
  const [view, setView] = useState<ConversationView>();
  const [attempt, setAttempt] = useState(0);
  const isVisible = useVisible();

  useEffect(() => {
    if (!isVisible) return;
    const stop = new AbortController();
    const { signal } = stop;
    let { status } = connection;
    let [isDrawDue, isStale, isReading] = [false, false, false];
    let timer: ReturnType<typeof setTimeout> | undefined;

    function fail(error: unknown) {
      if (signal.aborted) return;
      stop.abort();
      const isGone = error instanceof ToolroundError && ["not_found", "invalid_id"].includes(error.code);
      setConnection({ status, isGone, error: messageOf(error) });
      if (!isGone) timer = setTimeout(() => setAttempt((n) => n + 1), reconnectPause);
    }

    async function readView() {
      for (isReading = true; isStale; ) {
        isStale = false;
        setView(await conversation.get({ last: transcript.queued.size, signal }));
      }
      isReading = false;
    }

    function draw() {
      isDrawDue = false;
      if (signal.aborted) return;
      setConnection({ status });
      if (!isReading) readView().catch(fail);
    }

    async function follow() {
      for await (const event of conversation.events({ after: transcript.lastId, signal })) {
        if (event.type === "deleted") throw new ToolroundError({ code: "not_found", detail: "It was deleted." });
        transcript.apply(event);
        if (event.type === "status") status = event.status;
        isStale ||= !["text", "reasoning", "progress"].includes(event.type);
        if (!status || isDrawDue) continue;
        isDrawDue = true;
        requestAnimationFrame(draw);
      }
    }

    follow().catch(fail);
    return () => {
      stop.abort();
      clearTimeout(timer);
    };
  }, [conversation, attempt, isVisible]);

  return { ...connection, transcript, view };
}
