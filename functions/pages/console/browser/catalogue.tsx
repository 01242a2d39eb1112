import { useState } from "preact/hooks";
import type { ToolView } from "../../../../shared/client/index.ts";
import { isRecord } from "../../../../shared/util/json.ts";
import { AgentPicker } from "./parts/agent-picker.tsx";
import { Alert, Disclosure, More, Pill } from "./parts/basics.tsx";
import { count } from "./parts/format.ts";
import { usePages } from "./parts/use-pages.ts";
import { Row, Text } from "./parts/values.tsx";
import { useSession } from "./session.ts";

export function Catalogue() {
  const { client } = useSession();
  const [q, setQuery] = useState("");
  const [agent, setAgent] = useState<string>();
  const { pages, error, more } = usePages((page) => client.tools({ ...page, q, agent, limit: 50 }), {
    query: `${agent}\n${q}`,
  });
  const tools = pages?.flatMap(({ items }) => items);

  return (
    <div class="page">
      <div class="column">
        <h1>Tools</h1>
        <p class="lead">All that this server has loaded. Each turn, the model is shown those that fit the message.</p>
        <div class="filters">
          <input
            type="search"
            aria-label="Search tools"
            placeholder="Search"
            onInput={(event) => setQuery(event.currentTarget.value)}
          />
          <AgentPicker agent={agent} onPick={setAgent} />
        </div>
        <Alert headline="The tools could not be listed." error={error} />
        <p class="hint" role="status">
          {tools && `${more ? "The first " : ""}${count(tools.length, "tool")}`}
        </p>
        <div class="tools">
          {tools?.map((tool) => (
            <Tool key={tool.name} {...tool} />
          ))}
        </div>
        <More label="More tools" onClick={more} />
      </div>
    </div>
  );
}

function Tool({ name, description, usable, parameters = {}, source }: ToolView) {
  const fields = Object.entries(isRecord(parameters.properties) ? parameters.properties : {});
  const required = [parameters.required].flat();
  const summary = (
    <>
      <code>{name}</code> {!usable && <Pill tone="plain" label="Not usable" />}
      <span class="description">
        <Text text={description} />
      </span>
    </>
  );
  return (
    <Disclosure class="tool" summary={summary}>
      {() => (
        <>
          {fields.length > 0 && (
            <dl class="rows">
              {fields.map(([field, schema]) => (
                <Row
                  key={field}
                  label={
                    <>
                      <Text text={field} /> {required.includes(field) && <small>required</small>}
                    </>
                  }
                >
                  {isRecord(schema) && <Parameter schema={schema} />}
                </Row>
              ))}
            </dl>
          )}
          <Disclosure class="aside" summary="JSON Schema">
            {() => (
              <pre>
                <Text text={JSON.stringify(parameters, null, 2)} />
              </pre>
            )}
          </Disclosure>
          {source && (
            <p class="hint">
              From <code>{source}</code>
            </p>
          )}
        </>
      )}
    </Disclosure>
  );
}

function Parameter({ schema }: { schema: Record<string, unknown> }) {
  const kinds = Array.isArray(schema.enum) ? schema.enum.map((value) => JSON.stringify(value)) : [schema.type].flat();
  return (
    <>
      {typeof schema.description === "string" && <Text text={schema.description} />}
      <small>
        <code>
          <Text text={kinds.join(" | ")} />
        </code>
      </small>
    </>
  );
}
