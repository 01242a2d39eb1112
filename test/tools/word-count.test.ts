import { expect, test } from "vitest";
import wordCount from "../../tools/word_count.ts";
import { runTool } from "./support/run-tool.ts";

test.each([
  ["", { words: 0, characters: 0, lines: 0, sentences: 0 }],
  ["One two.\r\n\r\nThree!\r\n", { words: 3, lines: 3, sentences: 2 }],
  ["Dr. Lee's well-known site—example.com/a - costs $3.50.", { words: 7, sentences: 1 }],
  ["A line that was\nwrapped. Another.", { lines: 2, sentences: 2 }],
  ["👩‍👩‍👧 e\u0301", { words: 1, characters: 3 }],
  ["我喜欢北京。你呢？", { words: 5, characters: 9, sentences: 2 }],
  ["ฉันรักแมว", { words: 3 }],
  ["यह किताब है। वह घर है।", { words: 6, sentences: 2 }],
  ["مرحبا بالعالم", { words: 2 }],
])("counts %j", async (text, counts) => {
  expect(await runTool(wordCount, { text })).toMatchObject(counts);
});
