import { useState } from "preact/hooks";
import type { ConversationSummary } from "../../../../shared/client/index.ts";
import { isCrewmateId } from "../../../../shared/crew/member.ts";
import { More, Pill, statuses, Time } from "./parts/basics.tsx";
import { usePages } from "./parts/use-pages.ts";
import { linkTo } from "./route.ts";
import { useSession } from "./session.ts";

interface Props {
  revision: number;
  /** The conversation on the screen, which a listing may not have yet. */
  open: ConversationSummary | undefined;
  onChoose(): void;
}

/** A bare name is an end user's. */
const ownerNamed = (typed: string) =>
  !typed || /^(operator$|(user|jwt|webhook):)/.test(typed) ? typed || undefined : `user:${typed}`;

export function ConversationList({ revision, open, onChoose }: Props) {
  const { client } = useSession();
  const [owner, setOwner] = useState<string>();
  const options = { query: owner, revision, every: 20_000 };
  const { pages, error, more } = usePages((page) => client.conversations({ ...page, owner }), options);

  const byLink = new Map(pages?.flatMap(({ items }) => items.map((item) => [linkTo(item), item] as const)));
  if (open && !isCrewmateId(open.id) && (owner ?? open.owner) === open.owner) byLink.set(linkTo(open), open);
  const newestFirst = [...byLink].sort(([, a], [, b]) => b.createdAt.localeCompare(a.createdAt));

  return (
    <div class="conversations">
      <h2>Conversations</h2>
      <input
        type="search"
        list="owners"
        aria-label="Owner"
        placeholder="Every owner"
        onChange={(event) => setOwner(ownerNamed(event.currentTarget.value.trim()))}
        onInput={(event) => event.currentTarget.value || setOwner(undefined)}
      />
      <datalist id="owners">
        {[...new Set(newestFirst.map(([, item]) => item.owner))].map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
      <div class="list">
        {newestFirst.map(([link, { title, id, owner, status, updatedAt }]) => (
          <a
            key={link}
            href={link}
            aria-current={open && link === linkTo(open) ? "page" : undefined}
            onClick={onChoose}
          >
            <bdi class="title">{title || id}</bdi>
            <small>
              {owner !== "operator" && (
                <>
                  <bdi>{owner}</bdi> ·{" "}
                </>
              )}
              <Time at={updatedAt} />
            </small>
            {status !== "idle" && <Pill {...statuses[status]} />}
          </a>
        ))}
        {pages && byLink.size === 0 && !more && <p class="hint">None yet.</p>}
        {error && <p class="fault">{error}</p>}
        <More label="More conversations" onClick={more} />
      </div>
    </div>
  );
}
