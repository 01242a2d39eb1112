import { catalog } from "bench:project";
import { tool } from "ai";

export const tools = Object.fromEntries(
  catalog.map(({ name, description, schema, execute }) => [
    name,
    tool({ description, inputSchema: schema(), execute }),
  ]),
);
