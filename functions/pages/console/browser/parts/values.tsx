import type { ComponentChildren } from "preact";
import { codePointsOf, splitAtHidden } from "../../../../../shared/approval/hidden-characters.ts";
import type { Json, JsonObject } from "../../../../../shared/util/json.ts";

/** It cannot reorder what stands around it, and nothing in it is invisible. */
export const Text = ({ text }: { text: string }) => (
  <bdi>
    {splitAtHidden(text).map((piece, i) => (i % 2 === 0 ? piece : <mark dir="ltr">{codePointsOf(piece)}</mark>))}
  </bdi>
);

/** A whole value, however long or deep, as the approval page shows it. */
export function Value({ value }: { value: Json }) {
  if (value === "") return <i>empty text</i>;
  if (typeof value === "string") {
    const text = <Text text={value} />;
    return /^\s|\s$|^(true|false|null)$/.test(value) ? <q>{text}</q> : text;
  }
  if (typeof value !== "object" || value === null) return <code>{String(value)}</code>;
  if (Object.keys(value).length === 0) return <i>empty {Array.isArray(value) ? "list" : "object"}</i>;
  if (!Array.isArray(value)) return <dl class="nested">{rowsOf(value)}</dl>;
  return (
    <ol>
      {value.map((item) => (
        <li>
          <Value value={item} />
        </li>
      ))}
    </ol>
  );
}

export const Row = ({ label, children }: { label: ComponentChildren; children: ComponentChildren }) => (
  <div class="row">
    <dt>{label}</dt>
    <dd>{children}</dd>
  </div>
);

export const Hint = ({ text }: { text: string | undefined }) =>
  text ? (
    <p class="hint">
      <Text text={text} />
    </p>
  ) : null;

export const valueRow = (name: string, value: Json, hint?: string) => (
  <Row key={name} label={<Text text={name} />}>
    <Value value={value} />
    <Hint text={hint} />
  </Row>
);

const rowsOf = (values: JsonObject) => Object.entries(values).map(([name, value]) => valueRow(name, value));

export const Rows = ({ values }: { values: JsonObject }) =>
  Object.keys(values).length > 0 ? <dl class="rows">{rowsOf(values)}</dl> : <p class="hint">No arguments.</p>;
