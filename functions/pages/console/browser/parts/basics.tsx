import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Status } from "../../../../../shared/client/index.ts";
import type { Tone } from "../../../approval/layout.ts";
import { fromNow } from "./format.ts";
import { Text } from "./values.tsx";

export const Notice = (props: { tone: Tone; headline: string; detail?: string; children?: ComponentChildren }) => (
  <p class={`notice ${props.tone}`}>
    <b>{props.headline}</b> {props.detail && <Text text={props.detail} />}
    {props.children}
  </p>
);

/** What has just gone wrong. Screen readers say it at once. */
export const Alert = ({ headline, error }: { headline: string; error: string | undefined }) =>
  error ? (
    <div role="alert">
      <Notice tone="bad" headline={headline} detail={error} />
    </div>
  ) : null;

export const Pill = ({ tone, label }: { tone: Tone | "busy"; label: string }) => (
  <span class={`status ${tone}`}>{label}</span>
);

export const statuses = {
  running: { tone: "busy", label: "Running" },
  waiting: { tone: "warn", label: "Waiting" },
  failed: { tone: "bad", label: "Failed" },
  idle: { tone: "plain", label: "Idle" },
} as const satisfies Record<Status, object>;

export const Time = ({ at }: { at: string }) => (
  <time dateTime={at} title={new Date(at).toString()}>
    {fromNow(at)}
  </time>
);

/** Its content is made only while it is open. */
export function Disclosure(props: { class?: string; summary: ComponentChildren; children(): ComponentChildren }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <details class={props.class} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{props.summary}</summary>
      {isOpen && <div class="content">{props.children()}</div>}
    </details>
  );
}

export const More = ({ label, onClick }: { label: string; onClick: (() => void) | undefined }) =>
  onClick ? (
    <button type="button" class="button more" onClick={onClick}>
      {label}
    </button>
  ) : null;

/** Only web and mail addresses become links. The title shows where one really leads. */
export function Link({ to, class: className, children }: { to: string; class?: string; children: ComponentChildren }) {
  const url = URL.parse(to);
  if (!url || !/^(https?|mailto):$/.test(url.protocol)) return <>{children}</>;
  return (
    <a class={className} href={url.href} title={url.href} target="_blank" rel="noreferrer">
      {children}
    </a>
  );
}
