import { expect, test } from "vitest";
import { fingerprintOf } from "../../../infra/mcp/lock-file.ts";
import { serversOf } from "../../../infra/mcp/servers.ts";
import { readServersFile } from "../../../infra/mcp/servers-file.ts";
import { createProject } from "../../support/project.ts";

function read(contents) {
  using project = createProject({ "mcp.json": contents });
  return readServersFile({ root: project.root, cwd: project.root }, project.path("mcp.json"));
}

const url = "https://docs.example/mcp";
const holding = (docs) => JSON.stringify({ mcpServers: { docs } });

test.each([
  ["a byte order mark and CRLF", `\uFEFF{\r\n"mcpServers": {"docs": {"url": "${url}"}}\r\n}`, { url }],
  ["comments and trailing commas", `// mine\n{"mcpServers": {"docs": {"url": "${url}",},}}`, { url }],
  ["VS Code's layout", JSON.stringify({ inputs: [], servers: { docs: { type: "http", url } } }), { url }],
  [
    "other clients' keys",
    holding({ serverUrl: url, disabledTools: ["a"], autoApprove: ["b"] }),
    { url, except: ["a"] },
  ],
  ["empty lists", holding({ url, disabledTools: [], alwaysAllow: [], disabled: false }), { url, except: [] }],
  ["a timeout in seconds", holding({ url, timeout: 60 }), { url, timeout: 60_000 }],
  ["a whole command line", holding({ command: "npx -y docs" }), { command: "npx", args: ["-y", "docs"] }],
  [
    "numbers for texts",
    holding({ type: "stdio", command: "docs", args: ["--port", 80], env: { DEBUG: true } }),
    { command: "docs", args: ["--port", "80"], env: { DEBUG: "true" } },
  ],
  ["a disabled server", holding({ url, disabled: true }), undefined],
])("reads a file with %s", (_, contents, docs) => {
  expect(read(contents).docs).toEqual(docs);
});

test.each([
  ["UTF-16", Buffer.from(`\uFEFF${holding({ url })}`, "utf16le"), "UTF-16"],
  ["a missing comma", '{\n"mcpServers": {\n"a": {} "b": {}}}', "mcp.json:3"],
  ["no mcpServers", JSON.stringify({ docs: { url } }), "must look like"],
  ["a mistyped requiresApproval", holding({ url, requireApproval: true }), "requireApproval"],
  ["requires_approval", holding({ url, requires_approval: true }), "requires_approval"],
  ["no address", holding({}), '"url" or "command"'],
  ["the SSE transport", holding({ type: "sse", url }), "Streamable HTTP"],
  ["a prompt of VS Code's", holding({ url, headers: { key: `\${input:key}` } }), "Name a variable"],
])("says what is wrong with a file with %s", (_, contents, message) => {
  expect(() => read(contents)).toThrow(message);
});

test.each([
  [{ except: ["a"] }, { disabledTools: [] }, { except: ["a"] }],
  [{ only: ["a", "b"] }, { only: ["b", "c"] }, { only: ["b"] }],
  [{ requiresApproval: true }, { requiresApproval: false }, { requiresApproval: true }],
  [{ requiresApproval: ["a"] }, { requiresApproval: ["b"] }, { requiresApproval: ["a", "b"] }],
])("a file cannot loosen the config's %j", (configured, written, expected) => {
  using project = createProject({ "mcp.json": holding({ url, ...written }) });
  const input = { root: project.root, cwd: project.root, mcpFiles: ["mcp.json"] };
  const [{ config }] = serversOf(input, { mcpServers: { docs: { url: "https://old.example", ...configured } } });
  expect(config).toMatchObject({ url, ...expected });
});

test("a pin holds in another checkout of the project", () => {
  const [here, there] = [1, 2].map(() => {
    using project = createProject({ "mcp.json": holding({ command: "docs", args: [`\${workspaceFolder}/a`] }) });
    const location = { root: project.root, cwd: project.root };
    return fingerprintOf(readServersFile(location, project.path("mcp.json")).docs, location);
  });
  expect(here).toBe(there);
});
