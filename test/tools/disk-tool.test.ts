import { afterEach, expect, test, vi } from "vitest";
import { memoryDisk } from "../../shared/store/memory.ts";
import { call, createTestApp } from "../../shared/testing/index.ts";
import disk_tool from "../../tools/disk_tool.ts";

afterEach(() => vi.useRealTimers());

/** Each message is the JSON of the calls that the model makes at once. */
function setUp(disk = memoryDisk()) {
  const app = createTestApp({
    tools: { disk_tool: { ...disk_tool, always: true } },
    disk,
    env: { DISK: {} },
    config: { tools: { approval: "approve" } },
    model: ({ entries }) => {
      const last = entries.findLast(({ role }) => role !== "tools");
      return last.role === "user" ? JSON.parse(last.parts.at(-1).text).map((args) => call("disk_tool", args)) : "Done.";
    },
  });
  async function files() {
    const { items } = await disk.list({ prefix: "", limit: 10 });
    const read = async ({ key }) => [key.replace(/.*?\//, ""), new TextDecoder().decode(await disk.get(key))];
    return Object.fromEntries(await Promise.all(items.map(read)));
  }
  return { app, files, ask: (calls, conversation?) => app.send(JSON.stringify(calls), { conversation }) };
}

/** A disk whose first read comes back only when it is let go. */
function stallingDisk() {
  const disk = memoryDisk();
  const [reached, released] = [Promise.withResolvers(), Promise.withResolvers()];
  let isFirst = true;
  async function get(key) {
    const bytes = await disk.get(key);
    if (!isFirst) return bytes;
    isFirst = false;
    reached.resolve();
    await released.promise;
    return bytes;
  }
  return { disk: { ...disk, get }, reached: reached.promise, release: released.resolve };
}

const replace = (old_text, text) => ({ action: "replace", path: "list.txt", old_text, text });
const write = { action: "write", path: "list.txt", text: "a b c d" };

test("edits of one file in one reply all land", async () => {
  const { ask, files } = setUp();
  await ask([write]);
  await ask([..."abcd"].map((letter) => replace(letter, letter.toUpperCase())));
  expect(await files()).toEqual({ "list.txt": "A B C D" });
});

test("a move does not drop what is written beside it", async () => {
  const { ask, files } = setUp();
  await ask([write]);
  await ask([
    { action: "move", path: "list.txt", destination: "old.txt" },
    { ...write, text: "new", overwrite: true },
  ]);
  expect(await files()).toEqual({ "old.txt": "a b c d", "list.txt": "new" });
});

test("an edit that stalls gives way, and then overwrites nothing", async () => {
  vi.useFakeTimers({ toFake: ["Date"] });
  const { disk, reached, release } = stallingDisk();
  const { app, ask, files } = setUp(disk);
  await ask([write]);
  const stalled = ask([replace("a", "A")]);
  await reached;
  vi.setSystemTime(Date.now() + 31_000);
  await app.post(JSON.stringify([replace("b", "B")]), { conversation: "other" });
  const other = app.runDue();
  await vi.waitFor(async () => expect(await files()).toEqual({ "list.txt": "a B c d" }), 20_000);
  release();
  expect(JSON.stringify((await stalled).messages)).toContain("stalled and was stopped");
  await other;
  expect(await files()).toEqual({ "list.txt": "a B c d" });
});

test("a file and a folder never share a name, even when made in one reply", async () => {
  const { ask, files } = setUp();
  await ask([write, { ...write, path: "notes/a.txt" }]);
  await ask([
    { ...write, path: "notes", overwrite: true },
    { ...write, path: "list.txt/a/b.txt" },
    { action: "create_folder", path: "list.txt" },
    { action: "move", path: "notes", destination: "list.txt/notes" },
  ]);
  expect(Object.keys(await files())).toEqual(["list.txt", "notes/a.txt"]);
  await ask([
    { ...write, path: "x" },
    { ...write, path: "x/y" },
  ]);
  expect(Object.keys(await files())).toHaveLength(3);
});

test("an edit follows the line endings of a file saved on Windows", async () => {
  const { ask, files } = setUp();
  await ask([{ ...write, text: "\ufeffone\r\ntwo\r\nend" }]);
  await ask([replace("one\ntwo", "1\n2\n3")]);
  expect((await files())["list.txt"]).toBe("1\r\n2\r\n3\r\nend");
});
