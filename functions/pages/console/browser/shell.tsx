import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { ConversationSummary } from "../../../../shared/client/index.ts";
import { Catalogue } from "./catalogue.tsx";
import { Chat } from "./chat/chat.tsx";
import { NewChat } from "./chat/new-chat.tsx";
import { ConversationList } from "./conversation-list.tsx";
import { Inbox } from "./inbox/inbox.tsx";
import { Icon } from "./parts/icon.tsx";
import { usePages } from "./parts/use-pages.ts";
import { linkTo, useRoute } from "./route.ts";
import { type Session, SessionContext } from "./session.ts";

export function Shell({ client, agents, onSignOut }: Omit<Session, "changed"> & { onSignOut(): void }) {
  const route = useRoute();
  const main = useRef<HTMLElement>(null);
  const [revision, setRevision] = useState(0);
  const [isMenuOpen, setMenuOpen] = useState(false);
  const [open, setOpen] = useState<ConversationSummary>();
  const session = useMemo(() => ({ client, agents, changed: () => setRevision((n) => n + 1) }), [client, agents]);

  const inbox = usePages((page) => client.approvals(page), { revision, every: 5000 });
  const waiting = inbox.pages?.reduce((sum, page) => sum + page.items.length + page.unknownCalls.length, 0) ?? 0;
  const badge = waiting > 0 && `${waiting}${inbox.more ? "+" : ""}`;

  useEffect(() => {
    document.title = badge ? `(${badge}) Toolround` : "Toolround";
  }, [badge]);
  // The keyboard goes on from the new page, and not from the list of conversations.
  useEffect(() => {
    if (!main.current?.contains(document.activeElement)) main.current?.focus();
  }, [route]);

  const entry = (page: string, icon: Parameters<typeof Icon>[0]["name"], label: string) => (
    <a href={`#${page}`} aria-current={route.page === page ? "page" : undefined} onClick={() => setMenuOpen(false)}>
      <Icon name={icon} />
      {label} {page === "inbox" && badge && <span class="badge">{badge}</span>}
    </a>
  );

  return (
    <SessionContext.Provider value={session}>
      <div class={isMenuOpen ? "shell with-menu" : "shell"}>
        <header class="top">
          <span class="brand">Toolround</span>
          <button
            type="button"
            class="button quiet"
            aria-expanded={isMenuOpen}
            onClick={() => setMenuOpen(!isMenuOpen)}
          >
            {badge && <span class="badge">{badge}</span>} <Icon name={isMenuOpen ? "close" : "menu"} /> Menu
          </button>
        </header>
        <nav>
          {entry("new", "plus", "New chat")}
          {entry("inbox", "inbox", "Inbox")}
          {entry("tools", "tools", "Tools")}
          <ConversationList revision={revision} open={open} onChoose={() => setMenuOpen(false)} />
          <button type="button" class="button quiet" onClick={onSignOut}>
            Sign out
          </button>
        </nav>
        <main ref={main} tabIndex={-1}>
          {route.page === "new" && <NewChat />}
          {route.page === "chat" && <Chat key={linkTo(route)} owner={route.owner} id={route.id} onView={setOpen} />}
          {route.page === "inbox" && <Inbox {...inbox} />}
          {route.page === "tools" && <Catalogue />}
        </main>
      </div>
    </SessionContext.Provider>
  );
}
