import { useId } from "preact/hooks";
import { initialTexts } from "../../../../../shared/approval/field-text.ts";
import type { Field } from "../../../../../shared/approval/fields.ts";
import { holdsHidden, revealHidden } from "../../../../../shared/approval/hidden-characters.ts";
import { Hint, Row, Text, Value } from "../parts/values.tsx";

/** An input that the approval page's rules can read back. The browser keeps what is typed in it. */
export function FieldRow({ field, isQuestion }: { field: Field; isQuestion: boolean }) {
  const id = useId();
  const { label, hint, kind, value, isRequired } = field;
  const [text = ""] = initialTexts(field);
  // An input hides what does not fit it, and what is invisible.
  const showsOriginal = !isQuestion && value !== undefined && (/^\s|\s$|\n|.{25}/.test(text) || holdsHidden(value));
  const note = isQuestion ? !isRequired && "optional" : "editable";
  return (
    <Row
      label={
        <>
          <span id={id}>
            <Text text={label} />
          </span>{" "}
          {note && <small>{note}</small>}
        </>
      }
    >
      {showsOriginal && (
        <div class="original">
          <small>Asked for</small>
          <Value value={value} />
        </div>
      )}
      <Input field={field} labelId={id} isRequired={isQuestion && isRequired} />
      <Hint text={hint} />
      {kind === "json" && <Hint text="Written as JSON." />}
    </Row>
  );
}

function Input({ field, labelId, isRequired }: { field: Field; labelId: string; isRequired: boolean }) {
  const { kind, key: name, value, isNullable } = field;
  const texts = initialTexts(field);
  const common = { name, required: isRequired, "aria-labelledby": labelId };
  const options = field.options.map((option) => ({
    text: JSON.stringify(option.value),
    label: revealHidden(option.label),
  }));
  switch (kind) {
    case "choices":
      return (
        <fieldset aria-labelledby={labelId}>
          <input type="hidden" name={name} value="" />
          {options.map(({ text, label }) => (
            <label key={text} class="tick">
              <input type="checkbox" name={name} value={text} defaultChecked={texts.includes(text)} /> {label}
            </label>
          ))}
        </fieldset>
      );
    case "choice":
      return (
        <select {...common}>
          {(value === undefined || value === null || isNullable) && <option value="">Not set</option>}
          {options.map(({ text, label }) => (
            <option key={text} value={text} selected={texts.includes(text)}>
              {label}
            </option>
          ))}
        </select>
      );
    case "text":
    case "json":
      return <textarea {...common} class={kind} rows={4} defaultValue={texts[0]} />;
    case "number":
      return <input {...common} type="number" step="any" defaultValue={texts[0]} />;
    case "date":
      return <input {...common} type="date" defaultValue={texts[0]} />;
    default:
      return <input {...common} defaultValue={texts[0]} />;
  }
}
