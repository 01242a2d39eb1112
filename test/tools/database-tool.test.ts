import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { createProject } from "../support/project.ts";
import { deploy } from "./support/deployment.ts";

const wrangler = `name = "shop"
compatibility_date = "2026-12-08"
[[d1_databases]]
binding = "DB"
database_name = "shop"
database_id = "shop"`;

const ownDriver = `import { databaseTool } from "toolround/tools/database_tool";
export default databaseTool({
  about: "It is SQLite.",
  connect(env) {
    const { DatabaseSync } = process.getBuiltinModule("node:sqlite");
    const file = new DatabaseSync(env.SHOP_FILE);
    const reader = new DatabaseSync(env.SHOP_FILE, { readOnly: true });
    return {
      read: async (sql, params) => reader.prepare(sql).all(...params),
      write: async (sql, params) => ({ changes: file.prepare(sql).run(...params).changes }),
    };
  },
});`;

describe.each([
  ["D1", "cloudflare", { files: { "wrangler.toml": wrangler }, require: ["toolround/tools/database_tool"] }],
  ["a driver of the user's", "aws", { files: { "tools/database_tool.ts": ownDriver } }],
])("database_tool on %s", (_, platform, project) => {
  let app: Awaited<ReturnType<typeof deploy>>;
  const sql = (sql, more = {}, options = {}) => app.call("database_tool", { sql, ...more }, options);
  const everything = async () => (await sql("SELECT name FROM tea ORDER BY price DESC; ")).result.rows;
  const folder = createProject();

  beforeAll(async () => {
    app = await deploy(platform, { ...project, env: { SHOP_FILE: folder.path("shop.db") } });
    await sql("CREATE TABLE tea (name TEXT, price REAL)", { write: true });
    await sql("INSERT INTO tea VALUES ('green', 4), (?, ?)", { write: true, params: ["it's; black", 5] });
  });
  afterAll(async () => {
    await app?.stop();
    folder.remove();
  });

  test("reads unasked, with parameters", async () => {
    expect(await sql("SELECT price FROM tea WHERE name = ? -- dear", { params: ["it's; black"] })).toMatchObject({
      asked: false,
      result: { rows: [{ price: 5 }], truncated: false },
    });
  });

  test.each([
    "DELETE FROM tea",
    "WITH gone AS (SELECT 1) DELETE FROM tea RETURNING *",
    "SELECT 1); DELETE FROM tea; SELECT (1",
    "DROP TABLE tea",
  ])("a read cannot %s", async (statement) => {
    expect((await sql(statement)).result).toMatch(/syntax error|semicolon|readonly/);
    expect(await everything()).toEqual([{ name: "it's; black" }, { name: "green" }]);
  });

  test("writes only with approval", async () => {
    expect((await sql("DELETE FROM tea", { write: true }, { decision: "deny" })).asked).toBe(true);
    expect((await sql("UPDATE tea SET price = price + 1", { write: true })).result.changes).toBe(2);
  });

  test("bounds a result by rows and by size", async () => {
    const numbers = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1000)";
    const many = (await sql(`${numbers} SELECT i FROM n`)).result;
    const wide = (await sql(`${numbers} SELECT hex(zeroblob(10000)) AS text FROM n`)).result;
    expect([many.rows.length, many.truncated, wide.rows.length, wide.truncated]).toEqual([200, true, 2, true]);
  });

  test("is not there for an end user", async () => {
    const { offered, result } = await sql("SELECT * FROM tea", {}, { user: "ann" });
    expect(offered).toEqual([]);
    expect(result).not.toMatch("green");
  });
});
