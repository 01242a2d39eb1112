import { useState } from "preact/hooks";
import type { OutgoingMessage } from "../../../../../shared/client/index.ts";
import { AgentPicker } from "../parts/agent-picker.tsx";
import { Alert } from "../parts/basics.tsx";
import { useAction } from "../parts/use-action.ts";
import { usePages } from "../parts/use-pages.ts";
import { linkTo } from "../route.ts";
import { useSession } from "../session.ts";
import { Composer, randomId } from "./composer.tsx";

/** Offered when the agent has the built-in tool. */
const suggestions = [
  { tool: "calculator", text: "What is 17 * 23?" },
  { tool: "current_date_time_tool", text: "What time is it in Tokyo?" },
  { tool: "disk_tool", text: 'Save "buy milk" to notes.txt' },
  { tool: "disk_tool", text: "Delete notes.txt" },
];

export function NewChat() {
  const { client } = useSession();
  const [id] = useState(() => `chat-${randomId()}`);
  const [agent, setAgent] = useState<string>();
  const { pages } = usePages((page) => client.tools({ ...page, agent }), { query: agent });
  const { run, error } = useAction();
  const isUsable = (tool: string) => pages?.[0]?.items.some(({ name, usable }) => usable && name === tool);

  async function start(message: OutgoingMessage) {
    location.assign(linkTo(await client.conversation(id).send({ ...message, agent })));
  }

  return (
    <div class="empty">
      <div class="column">
        <h1>Put your tools to work</h1>
        <p class="lead">See which are picked, what each returns, and what waits for your approval.</p>
        <Composer name="new" placeholder="Message" send={start}>
          <AgentPicker agent={agent} onPick={setAgent} />
        </Composer>
        <Alert headline="Not sent." error={error} />
        <div class="suggestions">
          {suggestions.map(
            ({ tool, text }) =>
              isUsable(tool) && (
                <button key={text} type="button" class="button" onClick={() => run(() => start({ text }))}>
                  {text}
                </button>
              ),
          )}
        </div>
      </div>
    </div>
  );
}
