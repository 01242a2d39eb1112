import type { ComponentChildren, TargetedMouseEvent } from "preact";
import { Alert } from "../parts/basics.tsx";
import { useAction } from "../parts/use-action.ts";

interface Choice {
  label: string;
  act(remark: string | undefined, form: URLSearchParams): Promise<void>;
}

/** Only a press of one of its two buttons chooses. Neither does the Enter key in a field, nor a double click's second half. */
export function ChoiceForm(props: { remark: string; yes: Choice; no: Choice; children: ComponentChildren }) {
  const { remark, yes, no, children } = props;
  const { run, isBusy, error } = useAction();

  function button(choice: Choice) {
    function choose({ detail: clicks, currentTarget: { form } }: TargetedMouseEvent<HTMLButtonElement>) {
      if (!form || clicks > 1 || (choice === yes && !form.reportValidity())) return;
      const texts = new URLSearchParams([...new FormData(form)].map(([name, value]) => [name, String(value)]));
      run(async () => choice.act(texts.get("remark") || undefined, texts));
    }
    return (
      <button type="button" class={choice === yes ? "primary" : undefined} aria-disabled={isBusy} onClick={choose}>
        {choice.label}
      </button>
    );
  }

  return (
    <form class="choice" autocomplete="off" onSubmit={(event) => event.preventDefault()}>
      {children}
      <Alert headline="That did not go through." error={error} />
      <div class="decide">
        <input name="remark" aria-label={remark} placeholder={`${remark} (optional)`} />
        <div class="actions">
          {button(no)}
          {button(yes)}
        </div>
      </div>
    </form>
  );
}
