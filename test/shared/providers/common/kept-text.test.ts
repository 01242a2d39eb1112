import * as fc from "fast-check";
import { expect, test } from "vitest";
import { keptItems, keptText } from "../../../../shared/providers/common/kept-text.ts";

const textOf = (pieces) => pieces.map((piece) => Buffer.from(piece).toString()).join("");
const item = (id, size) => ({ id, text: `${id}é`.repeat(size) });

test("however a list changes, what is kept reads as if all of it were rendered again", () => {
  const step = fc.record({
    added: fc.array(fc.constantFrom(0, 1, 900, 20_000), { maxLength: 4 }),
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
        const expected = items.map((each, i) => specialText(each, i) ?? render(each, items[i - 1])).join("");
        expect(textOf(write(items, specialText)) === expected).toBe(true);
      }
    }),
    { seed: 1, numRuns: 60 },
  );
});

test("a list that grows bit by bit is kept in few chunks, and only its end is rendered again", () => {
  let rendered = [];
  const write = keptItems(({ id, text }) => rendered.push(id) && JSON.stringify(text));
  const items = [];
  for (let id = 0; id < 500; id++) write(items.push(item(id, 100)) && items);
  rendered = [];
  const chunks = write([...items, item(500, 100)]);
  expect(JSON.parse(`[${textOf(chunks)}]`)).toHaveLength(501);
  expect(Math.min(...rendered)).toBeGreaterThan(480);
  expect(chunks.filter((chunk) => chunk instanceof Uint8Array).length).toBeLessThan(40);
});

test("empty items leave no comma behind", () => {
  const write = keptItems(({ text }) => text);
  expect(write([{ text: "" }])).toEqual([]);
  expect(textOf(write(["", "1", "", "2"].map((text) => ({ text }))))).toBe("1,2");
});
