import { afterAll, beforeAll, expect, test } from "vitest";
import { apiKey, startDevServer } from "../../../support/dev-server.ts";
import { inTerminal } from "../../../support/terminal.ts";
import { shop } from "./shop.ts";

const offline = { AWS_ACCESS_KEY_ID: "" };
let server: Awaited<ReturnType<typeof startDevServer>>;
beforeAll(async () => {
  server = await startDevServer({ files: shop, env: offline });
});
afterAll(() => server?.stop());

const remote = (args, env = {}) =>
  inTerminal([...args, "--url", server.url], { cwd: server.project.root, env: { TOOLROUND_API_KEY: apiKey, ...env } });

async function chat(env?) {
  const terminal = remote(["--chat"], env);
  await terminal.sees("\n> ");
  const enter = (line, awaited = "\n> ") => {
    terminal.type(`${line}\r`);
    return terminal.sees(awaited);
  };
  return { ...terminal, enter };
}

const refund = 'call refund {"order":"A7"}';

test("only y or yes approves", async () => {
  const { enter } = await chat();
  for (const answer of ["", "n", "yep", "y y", "ok"]) {
    expect(await enter(refund, "Run refund? [y/N] ")).toContain('order: "A7"');
    expect(await enter(answer)).toContain("The call was denied");
  }
  for (const answer of ["y", " YES "]) {
    await enter(refund, "[y/N] ");
    expect(await enter(answer)).toContain("refunded A7");
  }
});

test("a yes that was typed ahead answers nothing", async () => {
  const terminal = remote([refund]);
  terminal.type("y\ry\ry");
  await terminal.sees("[y/N] ");
  terminal.type("\r");
  expect(await terminal.exited).toBe(0);
  expect(terminal.text()).toContain("The call was denied");

  const { enter } = await chat();
  await enter(`${refund}\ry`, "[y/N] ");
  expect(await enter("")).toContain("The call was denied");
});

test("/tools matches names and descriptions, and marks what the model may not use", async () => {
  const { enter } = await chat();
  const listed = await enter("/tools MONEY");
  expect(listed.match(/^ {2}\w.*/gm)).toEqual([
    "  refund  Pay money back.",
    "  secret  [not usable] Show the money vault.",
    "  wire    Wire money.",
  ]);
  expect(await enter("/tool")).toContain('Did you mean "/tools"?');
});

test("tools and models send no control codes, and NO_COLOR leaves out our own colours", async () => {
  const [plain, coloured] = await Promise.all([chat({ NO_COLOR: "1" }), chat()]);
  for (const { enter, raw } of [plain, coloured]) {
    await enter("/tools");
    await enter("call rude");
    await enter('call refund {"order":"\\u001b[2J\\u009b"}', "[y/N] ");
    await enter("y");
    for (const code of ["\x1b[2J", "\x9b"]) expect(raw()).not.toContain(code);
  }
  const colours = ({ raw }) =>
    raw()
      .split("\x1b")
      .filter((piece) => /^\[\d+m/.test(piece));
  expect(colours(plain)).toEqual([]);
  expect(colours(coloured)).not.toEqual([]);
});

test("a form is asked field by field, until the answers fit", async () => {
  const { enter } = await chat();
  expect(await enter("call book", "[y/N] ")).toContain("For whom?");
  await enter("y", "guests: ");
  expect(await enter("many", "guests: ")).toContain("Enter a number");
  await enter("9", "room (garden / hall): ");
  await enter("hall", "note (optional): ");
  expect(await enter("", "[y/N] ")).toMatch(/guests.*8|8.*guests/);
  await enter("y", "guests: ");
  await enter("4", "): ");
  await enter("G", "): ");
  expect(await enter("")).toContain('["accept",{"guests":4,"room":"garden"}]');
});

test("a running tool can send its user to a page", async () => {
  const { enter } = await chat();
  expect(await enter("call sign_in", "[y/N] ")).toContain("https://example.com/in");
  expect(await enter("y")).toContain("sign_in returned: accept");
});

test("another's approval is waited for, and not put to the person at the terminal", async () => {
  const { enter, sees } = await chat();
  const shown = await enter("call wire", "Enter stops waiting");
  expect(shown).not.toContain("[y/N]");
  const [, id] = shown.match(/approvals approve (\S+)/);
  await server.fetch(`/v1/approvals/${id}`, { json: { decision: "approve" } });
  expect(await sees("\n> ")).toContain("wire returned: wired");
});

test("the chat can go on while another's approval waits, and the up arrow recalls a line", async () => {
  const { enter } = await chat();
  await enter("call wire", "Enter stops waiting");
  await enter("");
  expect(await enter("call rude")).not.toContain("Enter stops waiting");
  expect(await enter("\x1b[A", "(I am")).toContain("rude returned");
});

test("a paste of several lines is one message", async () => {
  const { enter } = await chat();
  expect(await enter('\x1b[200~call refund\r{"order":\r"B2"}\x1b[201~', "[y/N] ")).toContain('order: "B2"');
});

test("Ctrl-C at an approval withdraws it", async () => {
  const terminal = remote(['call refund {"order":"withdrawn"}']);
  await terminal.sees("[y/N] ");
  terminal.type("\x03");
  expect(await terminal.exited).toBe(130);
  const { items } = await (await server.fetch("/v1/conversations?limit=100")).json();
  const { id } = items.find(({ title }) => title.includes("withdrawn"));
  expect((await (await server.fetch(`/v1/conversations/${id}`)).json()).approvals).toMatchObject([
    { status: "cancelled" },
  ]);
});

test("in a local chat Ctrl-C cancels the turn, the chat goes on, and two in a row leave", async () => {
  const { sees, type, exited } = inTerminal(["--chat", "call slow"], { cwd: server.project.root, env: offline });
  await sees("under way");
  type("\x03");
  await sees("\n> ");
  type("half a line\x03call count\r");
  expect(await sees("\n> ")).toContain("count returned: 1");
  type("call stubborn\r");
  await sees("under way");
  type("\x03\x03");
  expect(await exited).toBe(130);
});

test("Ctrl-D leaves", async () => {
  const { type, exited } = await chat();
  type("\x04");
  expect(await exited).toBe(0);
});
