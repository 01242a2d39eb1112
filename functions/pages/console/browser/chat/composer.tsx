import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { OutgoingMessage } from "../../../../../shared/client/index.ts";
import { Alert } from "../parts/basics.tsx";
import { Icon } from "../parts/icon.tsx";
import { useAction } from "../parts/use-action.ts";

/** Pages served over plain HTTP have no `crypto.randomUUID`. */
export const randomId = (): string =>
  Array.from(crypto.getRandomValues(new Uint32Array(2)), (n) => n.toString(36)).join("");

interface Draft {
  text: string;
  files: File[];
  /** Changes with the draft, so that sending it again after a lost answer starts no second turn. */
  idempotencyKey?: string;
}

/** What is not yet sent outlasts a look at another page. */
const drafts = new Map<string, Draft>();
const blank: Draft = { text: "", files: [] };

interface Props {
  name: string;
  placeholder: string;
  send(message: OutgoingMessage): Promise<unknown>;
  children?: ComponentChildren;
}

export function Composer({ name, placeholder, send, children }: Props) {
  const [draft, setDraft] = useState(drafts.get(name) ?? blank);
  const { run, isBusy, error } = useAction();
  const [box, picker] = [useRef<HTMLTextAreaElement>(null), useRef<HTMLInputElement>(null)];
  const isEmpty = !draft.text.trim() && draft.files.length === 0;
  const hasKeyboard = !matchMedia("(pointer: coarse)").matches;

  function change(changes: Partial<Draft>) {
    const changed = { ...(drafts.get(name) ?? blank), ...changes, idempotencyKey: randomId() };
    drafts.set(name, changed);
    setDraft(changed);
  }

  function attach(event: Event, files: FileList | null | undefined) {
    if (!files?.length) return;
    event.preventDefault();
    if (!isBusy) change({ files: [...draft.files, ...files] });
  }

  function submit(event: Event) {
    event.preventDefault();
    if (!isEmpty) run(() => send(draft).then(() => change(blank)));
    box.current?.focus();
  }

  useEffect(() => void (hasKeyboard && box.current?.focus()), []);

  return (
    <>
      <Alert headline="Not sent." error={error} />
      <form class="composer" onSubmit={submit} onDrop={(event) => attach(event, event.dataTransfer?.files)}>
        <textarea
          ref={box}
          rows={1}
          dir="auto"
          aria-label="Message"
          placeholder={placeholder}
          value={draft.text}
          readOnly={isBusy}
          onInput={(event) => change({ text: event.currentTarget.value })}
          onKeyDown={(event) =>
            event.key === "Enter" && hasKeyboard && !event.shiftKey && !event.isComposing && submit(event)
          }
          // Office programs copy a picture of the text beside the text.
          onPaste={(event) => event.clipboardData?.getData("text") || attach(event, event.clipboardData?.files)}
        />
        <input
          ref={picker}
          type="file"
          multiple
          hidden
          onChange={(event) => {
            attach(event, event.currentTarget.files);
            event.currentTarget.value = "";
          }}
        />
        <button
          type="button"
          class="button quiet"
          aria-label="Attach a file"
          title="Attach a file"
          onClick={() => picker.current?.click()}
        >
          <Icon name="clip" />
        </button>
        <div class="chosen">
          {draft.files.map((file) => (
            <button
              type="button"
              class="button file"
              aria-label={`Remove ${file.name}`}
              onClick={() => change({ files: draft.files.filter((other) => other !== file) })}
            >
              {file.name} <Icon name="close" />
            </button>
          ))}
        </div>
        {children}
        <button type="submit" class="button send" aria-label="Send" aria-disabled={isEmpty || isBusy}>
          <Icon name="send" />
        </button>
      </form>
    </>
  );
}
