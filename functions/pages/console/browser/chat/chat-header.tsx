import type { ConversationView, Status } from "../../../../../shared/client/index.ts";
import { Pill, statuses } from "../parts/basics.tsx";
import { describeUsage } from "../parts/format.ts";
import { Icon } from "../parts/icon.tsx";
import { linkTo } from "../route.ts";

interface Props {
  id: string;
  view: ConversationView | undefined;
  status: Status | undefined;
  onDelete: (() => void) | undefined;
}

export const ChatHeader = ({ id, view, status, onDelete }: Props) => (
  <div class="chat-header">
    <h1 class="title">
      <bdi>{view?.title || id}</bdi>
    </h1>
    <span role="status">{status && <Pill {...statuses[status]} />}</span>
    {onDelete && (
      <button
        type="button"
        class="button quiet"
        aria-label="Delete conversation"
        title="Delete conversation"
        onClick={onDelete}
      >
        <Icon name="trash" />
      </button>
    )}
    <p class="about">
      {view && [view.owner, id, `${view.agent} agent`, describeUsage(view.usage)].map((fact) => <bdi>{fact}</bdi>)}
    </p>
    {view?.crew && (
      <p class="chips">
        Crew
        {view.crew.map(({ name, model, skills, conversation }) => (
          <a
            key={name}
            href={linkTo({ owner: view.owner, id: conversation })}
            title={[model ?? [], ...skills].flat().join(", ")}
          >
            {name}
          </a>
        ))}
      </p>
    )}
  </div>
);
