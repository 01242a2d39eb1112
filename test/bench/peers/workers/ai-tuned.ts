import { catalog, jsonSchemas } from "bench:project";
import { jsonSchema, tool } from "ai";
import { aiChat } from "./ai-chat.ts";

// Tuned by hand: JSON Schemas from build time, each zod schema made on its first call, and saves that only append.

function lazyValidator(schema) {
  let made = null;
  return (value) => {
    made ??= schema();
    const { success, data, error } = made.safeParse(value);
    return { success, value: data, error };
  };
}

const schemas = JSON.parse(jsonSchemas);
const tools = Object.fromEntries(
  catalog.map(({ name, description, schema, execute }, i) => {
    const inputSchema = jsonSchema(schemas[i], { validate: lazyValidator(schema) });
    return [name, tool({ description, inputSchema, execute })];
  }),
);

const stored = new Map();

export default aiChat(tools, {
  load: (id) => (stored.get(id) ?? []).flatMap((piece) => JSON.parse(piece)),
  save: (id, _all, added) => stored.set(id, [...(stored.get(id) ?? []), JSON.stringify(added)]),
});
