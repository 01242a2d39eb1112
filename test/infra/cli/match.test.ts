import { afterAll, expect, test } from "vitest";
import { shop } from "../../shared/selection/shop.ts";
import { createProject, toolSource } from "../../support/project.ts";

const project = createProject({
  "shop.json": `\ufeff${JSON.stringify(shop)}`,
  "nameless.json": '[{ "description": "No name" }]',
  "tools/refund.ts": toolSource('description: "Refund an order.", examples: ["It never came"], execute: () => ""'),
  "tools/clock.ts": toolSource('description: "Tells.", always: true, execute: () => ""'),
  "tools/other.ts": toolSource('description: "Unrelated.", execute: () => ""'),
});
afterAll(project.remove);

test("explains the picks among a project's tools", async () => {
  const { stdout, code } = await project.run(["match", "Nothing came. I want my money back"]);
  expect(code).toBe(0);
  expect(stdout.split("\n")).toEqual([
    "Picked 2 of 6 tools. find_tools searches the rest.",
    expect.stringMatching(/- {2}clock +always offered$/),
    expect.stringMatching(/0\.\d\d {2}refund +has "came"; related to "money back"$/),
    "",
  ]);
});

test("answers each line of queries, within the lists", async () => {
  const input = '\ufeff{"query":"weather"}\r\n\r\n{"query":"hello","tools":[]}\r\n{"query":"refund"}';
  const { stdout } = await project.run(["match", "--catalog", "shop.json", "--rt", "refund"], { input });
  expect(stdout).toBe('{"tools":["get_weather"]}\n{"tools":[]}\n{"tools":[]}\n');
});

test.each([
  ["nameless.json", "", "nameless.json: [0].name: "],
  ["absent.json", "", "absent.json"],
  ["shop.json", '{"query":"a"}\nplain text', "Line 2: "],
])("names the cause of bad input: %s %j", async (file, input, cause) => {
  const { stderr, code } = await project.run(["match", "--catalog", file], { input });
  expect([code, stderr]).toEqual([1, expect.stringContaining(cause)]);
  expect(stderr).not.toContain("    at ");
});
