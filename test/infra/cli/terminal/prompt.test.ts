import { existsSync, globSync } from "node:fs";
import { createRequire } from "node:module";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { apiKey, startDevServer } from "../../../support/dev-server.ts";
import { createProject } from "../../../support/project.ts";
import { anthropic } from "../../../support/stand-ins/anthropic.ts";
import { startStandIn } from "../../../support/stand-ins/stand-in.ts";
import { inTerminal } from "../../../support/terminal.ts";
import { shop } from "./shop.ts";

const offline = { AWS_ACCESS_KEY_ID: "" };

describe("on this machine", () => {
  test("needs no key, and keeps the answer apart from picks, payloads and tool activity", async () => {
    using project = createProject(shop);
    const { code, stdout, stderr } = await project.run(["call rude", "--debug"], { env: offline });
    expect(code, stderr).toBe(0);
    expect(stdout).toMatch(/^rude returned: a\[2Jb31mcd\n\(I am .*\)\n$/);
    expect(stderr).toMatch(/Picked \d+ tools?: .*rude/);
    expect(stderr).toContain("Request to offline/");
    expect(stderr).toContain("→ rude {}");
    expect(stderr).toContain("log]0;title");
    expect(stderr).not.toMatch(/(?!\n)\p{Cc}/u);
    expect(existsSync(project.path(".dev.vars"))).toBe(false);
    expect(globSync(".toolround/terminal/build/**/{index,console}.bin", { cwd: project.root }).join()).toMatch(
      /^[^,]*index\.bin$/,
    );
  });

  test("keeps values from run to run, apart from a dev server's, and reads the environment before .dev.vars", async () => {
    await using server = await startDevServer({ files: { ...shop, ".dev.vars": "A=file\nB=file" }, env: offline });
    const run = async (...args) => (await server.project.run(args, { env: { ...offline, B: "shell" } })).stdout;
    expect(await run("call count")).toContain("1,true,file,shell,operator");
    expect((await server.say("a", "call count")).text).toContain("returned: 1,");
    expect(await run("call", "count")).toContain("returned: 2,");
  });

  test("a dev server's log holds no control codes either", async () => {
    await using server = await startDevServer({ files: shop, env: offline });
    await server.say("a", "call rude");
    expect((await server.waitFor(/log.*title.*\n/))[0]).toBe("log]0;title\n");
  });

  test("calls a stdio MCP server", async () => {
    const program = createRequire(import.meta.url).resolve("@modelcontextprotocol/server-everything/dist/index.js");
    const mcpServers = { everything: { command: process.execPath, args: [program] } };
    using project = createProject({ "mcp.json": JSON.stringify({ mcpServers }) });
    const input = '/tools echo\ncall everything_echo {"message":"over stdio"}';
    const { stdout, stderr } = await project.run(["--chat", "--mcp", "mcp.json"], { env: offline, input });
    expect(stdout, stderr).toMatch(/^ {2}everything_echo .*Echo: over stdio/s);
  });

  test("runs beside another terminal, and keeps no turn that was cut short", async () => {
    using project = createProject(shop);
    const first = inTerminal(["call slow"], { cwd: project.root, env: offline });
    await first.sees("under way");
    const second = await project.run(["call count"], { env: offline });
    expect(second).toMatchObject({ code: 0, stderr: expect.stringContaining("Another terminal is running") });
    const conversations = () => globSync(".toolround/terminal/v3/do/*-Conversation/*", { cwd: project.root });
    const before = conversations().filter((path) => !path.includes("metadata"));
    expect(before).not.toEqual([]);

    first.type("\x03");
    expect(await first.exited).toBe(130);
    expect((await project.run(["call count"], { env: offline })).stderr).not.toContain("Another terminal");
    expect(conversations().filter((path) => before.includes(path))).toEqual([]);
  });
});

describe("against a server", () => {
  let model: Awaited<ReturnType<typeof startStandIn>>;
  let server: Awaited<ReturnType<typeof startDevServer>>;
  beforeAll(async () => {
    model = await startStandIn(anthropic);
    server = await startDevServer({ files: shop, env: { ...model.env, TOOLROUND_MODEL: anthropic.model } });
  });
  afterAll(() => Promise.all([server?.stop(), model?.close()]));

  const run = (args, { input = "", key = apiKey } = {}) =>
    server.project.run(["--url", server.url, ...args], { input, env: { TOOLROUND_API_KEY: key } });
  const lastSent = () => model.requests.at(-1).items.at(-1).text;

  test.each([
    [[], "\uFEFFFrom a pipe\r\n", "From a pipe"],
    [["Sum", "up:"], "a text\n", "Sum up:\n\na text"],
    [["Sum up:", "-"], "a text", "Sum up:\n\na text"],
    [["--", "deploy"], "", "deploy"],
    [["what", "now"], "", "what now"],
  ])("%j with %j as input sends %j", async (args, input, sent) => {
    model.script({ text: "Done." });
    expect(await run(args, { input })).toEqual({ code: 0, stdout: "Done.\n", stderr: "" });
    expect(lastSent()).toBe(sent);
  });

  test("pipes only the answer, once, after a lead-up and a reply that broke off", async () => {
    const text = "One two three four five six seven eight nine ten.";
    model.script({ text: "Let me count.", calls: [{ name: "count" }] }, { text, cut: "drop" }, { text });
    const { code, stdout, stderr } = await run(["Count the runs", "--user", "ada"]);
    expect({ code, stdout }).toEqual({ code: 0, stdout: `${text}\n` });
    expect(stderr).toMatch(/^Let me count.\n→ count {}\n← count: 1,true,,,ada\nTrying again/);
  });

  test("refuses a call that needs approval, whatever is piped in, and says why", async () => {
    model.script({ calls: [{ name: "refund", arguments: { order: "7" } }] }, { text: "I could not." });
    const { stderr } = await run(["Refund order 7"], { input: "y\n" });
    expect(stderr).toMatch(/✗ refund: refund did not run.*nobody to ask.*tools\.approval/);
  });

  test("leaves another's approval waiting, and exits with 3", async () => {
    model.script({ calls: [{ name: "wire" }] });
    const { code, stdout, stderr } = await run(["Wire money"]);
    expect({ code, stdout }).toEqual({ code: 3, stdout: "" });
    const [, id] = stderr.match(/toolround approvals approve (\S+)/);
    expect(await (await server.fetch(`/v1/approvals/${id}`)).json()).toMatchObject({ status: "pending" });
  });

  test("narrows the server's tools by its flags", async () => {
    model.script({ text: "No." });
    const { stderr } = await run(["Use refund and count", "--rt", "refund,wire", "--verbose"]);
    expect(stderr).toMatch(/^Picked \d+ tools?: .*count/);
    expect(model.requests.at(-1).tools.map(({ name }) => name)).not.toContain("refund");
  });

  test("exits with 1 when the turn fails, or the answer is cut off", async () => {
    model.script({ fail: "invalid" }, { text: "Half an", stop: "length" });
    expect(await run(["Hello"])).toMatchObject({ code: 1, stdout: "", stderr: expect.stringMatching(/^error: /) });
    expect(await run(["Hello"])).toMatchObject({ code: 1, stdout: "Half an\n" });
  });

  test("chats with a script, a line for each message", async () => {
    model.script({ text: "First." }, { text: "Second." });
    const { code, stdout } = await run(["--chat"], { input: "one\r\n\n/tools vault\n /tmp is full" });
    expect({ code, stdout }).toEqual({
      code: 0,
      stdout: "First.\n  secret  [not usable] Show the money vault.\nSecond.\n",
    });
    expect(model.requests.at(-1).items.map(({ text }) => text)).toEqual(["one", "First.", " /tmp is full"]);
  });

  test.each([
    [["Hello"], { key: "wrong" }, 1, /^error: The server refused the key in TOOLROUND_API_KEY.\n$/],
    [["--chat"], { input: "/tmp is full\nEmpty it" }, 2, /There is no \/tmp/],
    [["Hello", "--agent", "nobody"], {}, 1, /^error: .*nobody.*\n$/],
    [[], { input: " \n" }, 2, /There is no prompt/],
    [[], { input: Buffer.from("Hello", "utf16le") }, 1, /not UTF-8/],
    [["Hello", "--model", "openai/x"], {}, 2, /--model cannot go with --url/],
    [["Hello", "--tool-approval", "approve"], {}, 2, /cannot go with --url/],
    [["deplyo"], {}, 2, /Did you mean "deploy"/],
    [["aprovals", "list"], {}, 2, /Did you mean "approvals"/],
    [["chat"], {}, 2, /Did you mean "--chat"/],
    [["--chta"], {}, 2, /Did you mean "--chat"/],
  ])("%j sends nothing to the model", async (args, options, expected, message) => {
    const before = model.requests.length;
    const { code, stderr } = await run(args, options);
    expect(stderr).toMatch(message);
    expect(code).toBe(expected);
    expect(model.requests).toHaveLength(before);
  });
});
