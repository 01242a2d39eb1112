import type { UnknownCallView } from "../../../../../shared/client/index.ts";
import { Notice } from "../parts/basics.tsx";
import { Rows } from "../parts/values.tsx";
import { useSession } from "../session.ts";
import { ChoiceForm } from "./choice-form.tsx";

export function UnknownForm({ call }: { call: UnknownCallView }) {
  const { client, changed } = useSession();
  const settle = (happened: boolean) => (note: string | undefined) =>
    client.settle(call.id, { happened, note }).then(changed);
  return (
    <ChoiceForm
      remark="Note"
      yes={{ label: "It took effect", act: settle(true) }}
      no={{ label: "It did not", act: settle(false) }}
    >
      <Notice tone="warn" headline={`Did ${call.tool} take effect?`} detail={call.reason} />
      <Rows values={call.arguments} />
      <p class="hint">Find out, and say so here. Until then, calling it again in this conversation needs approval.</p>
    </ChoiceForm>
  );
}
