import type { Json } from "toolround";
import type { Database, Row } from "./database.ts";

interface Statement {
  bind(...values: Json[]): Statement;
  all(): Promise<{ results: Row[]; meta: { changes: number } }>;
}

/** The `Database` behind a D1 binding. */
export function d1(binding: unknown): Database {
  const run = (sql: string, params: Json[]) =>
    (binding as { prepare(sql: string): Statement })
      .prepare(sql)
      .bind(...params)
      .all();

  return {
    // D1 has no read-only connection. But SQLite takes nothing except a query as a subquery, and without a
    // semicolon no second statement can begin. So it is the database's own parser that refuses every write.
    async read(sql, params, limit) {
      const query = sql.trimEnd().replace(/;$/, "");
      if (query.includes(";"))
        throw new Error("A read cannot hold a semicolon. Send one query, with its values in params.");
      try {
        return (await run(`SELECT * FROM (\n${query}\n) LIMIT ${limit}`, params)).results;
      } catch (error) {
        if (!/syntax error/.test(String(error))) throw error;
        throw new Error(`${error}. Only a query can run without "write". The schema is in the table sqlite_master.`);
      }
    },
    async write(sql, params) {
      const { results, meta } = await run(sql, params);
      return { rows: results, changes: meta.changes };
    },
  };
}
