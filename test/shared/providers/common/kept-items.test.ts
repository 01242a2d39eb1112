import { expect, test } from "vitest";
import { keptItems } from "../../../../shared/providers/common/kept-items.ts";

const itemsOf = (...texts) => texts.map((text) => ({ text }));

test("only the new end of a list is rendered", () => {
  const rendered = [];
  const write = keptItems(({ text }) => rendered.push(text) && text);
  const items = itemsOf("1", "2", "3");
  write(items.slice(0, 2));
  expect(write(items).join("")).toBe("1,2,3");
  expect(rendered).toEqual(["1", "2", "3"]);
});

test("an item's special text is neither kept nor hidden by what is", () => {
  const write = keptItems(({ text }) => text);
  const items = itemsOf("1", "2");
  const marking = (index) => write(items, (_, i) => (i === index ? "marked" : undefined)).join("");
  expect([0, 1, 2].map(marking)).toEqual(["marked,2", "1,marked", "1,2"]);
});

test("empty items leave no comma behind", () => {
  const write = keptItems(({ text }) => text);
  expect(write(itemsOf(""))).toEqual([]);
  expect(write(itemsOf("", "1", "", "2")).join("")).toBe("1,2");
});
