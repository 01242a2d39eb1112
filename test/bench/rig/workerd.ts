import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { extname, join } from "node:path";
import { createInterface } from "node:readline";
import { meterOf } from "./meter.ts";

// workerd on its own. Miniflare would add Workers of its own to the process whose CPU is measured.
const { default: binary, compatibilityDate } = createRequire(import.meta.resolve("miniflare"))("workerd");

const kinds = { ".js": "esModule", ".bin": "data", ".wasm": "wasm" };
const literal = JSON.stringify;

function configOf({ modules, objects = {}, variables = {} }, state, outside) {
  const bindings = [
    '(name = "STORE", kvNamespace = "kv")',
    ...Object.entries(variables).map(([name, text]) => `(name = "${name}", text = ${literal(text)})`),
    ...Object.entries(objects).map(([name, type]) => `(name = "${name}", durableObjectNamespace = "${type}")`),
  ];
  const external = (name) => `(name = "${name}", external = (address = "127.0.0.1:${outside.port}",
    http = (injectRequestHeaders = [(name = "Bench-Service", value = "${name}")])))`;
  return `using Workerd = import "/workerd/workerd.capnp";
const config :Workerd.Config = (
  services = [
    (name = "main", worker = (
      modules = [${modules.map((name) => `(name = "${name}", ${kinds[extname(name)]} = embed "${name}")`)}],
      compatibilityDate = "${compatibilityDate}",
      bindings = [${bindings}],
      durableObjectNamespaces = [${Object.values(objects).map((type) => `(className = "${type}", uniqueKey = "${type}", enableSql = true, preventEviction = true)`)}],
      durableObjectStorage = (localDisk = "state"),
      globalOutbound = "model")),
    (name = "state", disk = (path = ${literal(state)}, writable = true)),
    ${external("model")}, ${external("kv")}],
  sockets = [(name = "http", address = "127.0.0.1:0", http = (), service = "main")]);`;
}

const running = new Set();
process.on("exit", () => {
  for (const child of running) child.kill("SIGKILL");
});

/** Serves the `modules` in `worker.folder`, the first being the main one. Objects keep their data in `state`. */
export async function startWorkerd(worker, outside, { state, flags = [] }) {
  mkdirSync(state, { recursive: true });
  const config = join(worker.folder, "config.capnp");
  writeFileSync(config, configOf(worker, state, outside));
  // Reading the config's text is no part of a cold start.
  const compiled = execFileSync(binary, ["compile", "--config-only", config], { maxBuffer: 2 ** 30 });
  writeFileSync(config, compiled);
  const child = spawn(binary, ["serve", "--binary", config, "--control-fd=3", ...flags], {
    stdio: ["ignore", "ignore", "inherit", "pipe"],
  });
  running.add(child);
  const exited = once(child, "exit").then(() => running.delete(child));
  let port = 0;
  for await (const line of createInterface(child.stdio[3])) {
    const message = JSON.parse(line);
    port = message.event === "listen" && message.port;
    if (port) break;
  }
  if (!port) throw new Error(`workerd did not start in ${worker.folder}.`);

  return {
    ...meterOf(child.pid),
    url: `http://127.0.0.1:${port}`,
    stop: () => child.kill("SIGKILL") && exited,
  };
}
