import * as fc from "fast-check";
import { expect, test } from "vitest";
import { keptItems, keptText } from "../../../../shared/providers/common/kept-text.ts";

const item = (id, size) => ({ id, text: `${id}é`.repeat(size) });

test("however a list changes, what is kept reads as if all of it were rendered again", () => {
  const step = fc.record({
    added: fc.array(fc.constantFrom(0, 1, 2), { maxLength: 4 }),
    dropped: fc.nat(30),
    special: fc.nat(30),
  });
  const render = ({ text }, before) => text && `${before?.id}>${text}`;
  fc.assert(
    fc.property(fc.array(step, { minLength: 10 }), (steps) => {
      const write = keptText(render);
      let [items, ids] = [[], 0];
      for (const { added, dropped, special } of steps) {
        items = [...items.toSpliced(dropped, 1), ...added.map((size) => item(ids++, size))];
        const specialText = (_, i) => (i === special ? "special" : undefined);
        const expected = items.map((each, i) => specialText(each, i) ?? render(each, items[i - 1]));
        expect(write(items, specialText)).toEqual(expected);
      }
    }),
    { seed: 1, numRuns: 60 },
  );
});

test("only the new end of a list is rendered", () => {
  const rendered = [];
  const write = keptItems(({ id }) => rendered.push(id) && `${id}`);
  const items = [item(1, 1), item(2, 1), item(3, 1)];
  write(items.slice(0, 2));
  expect(write(items).join("")).toBe("1,2,3");
  expect(rendered).toEqual([1, 2, 3]);
});

test("empty items leave no comma behind", () => {
  const write = keptItems(({ text }) => text);
  expect(write([{ text: "" }])).toEqual([]);
  expect(write(["", "1", "", "2"].map((text) => ({ text }))).join("")).toBe("1,2");
});
