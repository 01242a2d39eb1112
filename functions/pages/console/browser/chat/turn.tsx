import { useMemo } from "preact/hooks";
import type { ConversationClient } from "../../../../../shared/client/index.ts";
import { Disclosure, Link, Notice } from "../parts/basics.tsx";
import { describeUsage, revealOverrides } from "../parts/format.ts";
import { Markdown } from "../parts/markdown.tsx";
import { Attachments } from "./attachments.tsx";
import { Call } from "./call.tsx";
import type { MessageOf, Turn } from "./transcript.ts";

const chipsAtOnce = 12;

export function TurnView({ turn, conversation }: { turn: Turn; conversation: ConversationClient }) {
  return useMemo(
    () => (
      <div class="turn">
        {turn.message && <Bubble message={turn.message} conversation={conversation} />}
        {turn.steps.map((step) => {
          if (step.kind === "call") return <Call call={step} conversation={conversation} />;
          return step.kind === "reply" ? <Reply {...step} /> : <Notice {...step} />;
        })}
      </div>
    ),
    [turn.version],
  );
}

export const Bubble = (props: { message: MessageOf<"user">; conversation: ConversationClient; isQueued?: boolean }) => (
  <div class="mine">
    {props.message.text && (
      <p class="bubble" dir="auto">
        {revealOverrides(props.message.text)}
      </p>
    )}
    <Attachments files={props.message.attachments} conversation={props.conversation} />
    {props.isQueued && <small>Waiting for its turn</small>}
  </div>
);

function Reply({ message, round }: { message: MessageOf<"assistant">; round: number }) {
  const { text, reasoning, tools, citations = [], usage, at } = message;
  const sources = new Map(citations.map(({ source, title }) => [source, title ?? source]));
  return (
    <>
      {tools && <Picked tools={tools} />}
      <p class="round" title={new Date(at).toString()}>
        <b>Round {round}</b> {usage.input + usage.output > 0 && describeUsage(usage)}
      </p>
      {reasoning && (
        <Disclosure class="aside" summary="Reasoning">
          {() => <p class="reasoning">{reasoning}</p>}
        </Disclosure>
      )}
      {text && <Markdown text={text} />}
      {sources.size > 0 && (
        <p class="chips">
          Sources
          {[...sources].map(([source, title]) => (
            <bdi key={source}>
              <Link to={source}>{title}</Link>
            </bdi>
          ))}
        </p>
      )}
    </>
  );
}

function Picked({ tools }: { tools: string[] }) {
  const chips = () => tools.map((name) => <code key={name}>{name}</code>);
  if (tools.length <= chipsAtOnce)
    return (
      <p class="chips picked">
        {tools.length > 0 ? "Picked" : "No tools picked"} {chips()}
      </p>
    );
  return (
    <Disclosure class="aside" summary={`Picked ${tools.length} tools`}>
      {() => <p class="chips picked">{chips()}</p>}
    </Disclosure>
  );
}
