import { defineTool, type Env, parameter, type Tool } from "toolround";
import { d1 } from "./lib/d1.ts";
import type { Database, Row } from "./lib/database.ts";

const MAX_ROWS = 200;
const MAX_CHARACTERS = 50_000;

interface Options extends Pick<Tool, "available" | "needs"> {
  connect(env: Env): Database | Promise<Database>;
  /** For the model: the SQL dialect, how it marks parameters, and what the tables hold. */
  about: string;
  /** Who approves a write. Defaults to the requester. */
  approvers?: string[];
}

/** Makes the tool for any driver. Whoever has it reads every row, so by default only the operator does. */
export const databaseTool = ({
  connect,
  about,
  approvers,
  needs,
  available = (_, caller) => caller.kind === "operator",
}: Options) =>
  defineTool({
    description: `Run SQL on the database to query tables, or to insert, update and delete rows. ${about}`,
    examples: ["How many orders were placed last month?", "Which tables does the database have?", "Update a record"],
    parameters: {
      sql: parameter("One statement, with a placeholder for each value."),
      params: parameter("The values, in order.", { type: "array", required: false }),
      write: parameter("Set it for any statement that changes something.", { type: "boolean", required: false }),
    },
    available,
    needs,
    approval: { when: ({ write }) => write === true, approvers },
    setup: connect,
    async execute({ sql, params = [], write }, { deps: database }) {
      if (!write) return bounded(await database.read(sql, params, MAX_ROWS + 1));
      if (!database.write) throw new Error("This database is read-only.");
      const { rows = [], changes } = await database.write(sql, params);
      return { changes, ...bounded(rows) };
    },
  });

export { d1 };

export default databaseTool({
  connect: (env) => d1(env.DB),
  about: "It is SQLite, with ? for parameters. The table sqlite_master holds the schema.",
  available: (env, caller) => env.DB && caller.kind === "operator",
  needs: "the DB binding (D1), and the operator as the caller",
});

function bounded(all: Row[]) {
  const rows: Row[] = [];
  let room = MAX_CHARACTERS;
  for (const row of all.slice(0, MAX_ROWS)) {
    room -= JSON.stringify(row, (_, value) => (typeof value === "bigint" ? String(value) : value)).length;
    // One row always goes, or a long one could never be read.
    if (room < 0 && rows.length > 0) break;
    rows.push(row);
  }
  return { rows, truncated: rows.length < all.length };
}
