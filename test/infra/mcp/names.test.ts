import { expect, test } from "vitest";
import { namer } from "../../../infra/mcp/names.ts";

const remote = (server, tool, prefix = undefined) => ({ server, tool, prefix });
const long = "list_every_open_pull_request_in_the_repository_with_all_of_its_reviews";
const awkward = [
  remote("github", long),
  remote("gitlab", long),
  remote("github", `${long}_too`),
  remote("files", "read/text"),
  remote("files", "read.text"),
  remote("files", "read_text"),
  remote("a", "b_c"),
  remote("a_b", "c"),
  remote("one", "search", ""),
  remote("two", "search", ""),
  remote("3d café", "描く"),
  remote("3d café", "消す"),
];

test("names are legal and distinct", () => {
  const names = awkward.map(namer(awkward, []));
  expect(names.filter((name) => !/^[A-Za-z_][\w-]{0,63}$/.test(name))).toEqual([]);
  expect(new Set(names).size).toBe(awkward.length);
});

test("a name depends neither on the order nor on unrelated tools", () => {
  const others = [remote("docs", "search"), ...awkward.toReversed()];
  expect(awkward.map(namer(others, ["ping"]))).toEqual(awkward.map(namer(awkward, [])));
});

test("a plain name stays plain, unless the project has a tool of that name", () => {
  const search = remote("docs", "search");
  expect(namer([search], [])(search)).toBe("docs_search");
  expect(namer([search], ["docs_search"])(search)).toMatch(/^docs_search_[\da-f]{8}$/);
});
