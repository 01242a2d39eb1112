/// <reference path="./wasm.d.ts" />
import variant from "@jitl/quickjs-wasmfile-release-sync";
import wasmModule from "@jitl/quickjs-wasmfile-release-sync/wasm";
import { newQuickJSWASMModuleFromVariant, newVariant, type QuickJSSyncVariant } from "quickjs-emscripten-core";

const MEMORY_MEGABYTES = 48;
const PAGES_PER_MEGABYTE = 16;
const STACK_BYTES = 128 * 1024;
const MAX_CHARACTERS = 50_000;
/** QuickJS checks in every 10,000 jumps and calls. These are counted, because a Worker's clock stands still. */
const MAX_CHECKS = 5000;
const MAX_MILLISECONDS = 10_000;

/** QuickJS's JS_EVAL_FLAG_ASYNC: a script may use `await`, and gives a promise of `{ value }`. */
const ALLOW_AWAIT = 1 << 7;

/** Runs inside. It adds a console, and gives the function that turns the script's outcome into JSON. */
const PRELUDE = `(print) => {
  const plain = (_, value) =>
    value instanceof Map || value instanceof Set ? [...value]
    : value instanceof Error || /bigint|function|symbol/.test(typeof value) ? String(value)
    : typeof value === "number" && !isFinite(value) ? String(value) : value;
  const show = (value) => (typeof value === "string" ? value : JSON.stringify(value, plain) ?? "undefined");
  const log = (...values) => print(values.map(show).join(" ").slice(0, ${MAX_CHARACTERS}));
  globalThis.console = { log, info: log, warn: log, error: log, debug: log };
  return async (script) => {
    const json = JSON.stringify({ result: await (await script).value }, plain);
    if (json.length > ${MAX_CHARACTERS}) throw new Error("The result is longer than ${MAX_CHARACTERS} characters.");
    return json;
  };
}`;

/** Each run has an engine and a memory of its own, which are dropped whole, so no handle needs to be freed. */
export async function runSandboxed(code: string): Promise<{ result?: unknown; error?: string; output: string }> {
  // QuickJS's own memory limit does not hold in WebAssembly. A memory that cannot grow does.
  const wasmMemory = new WebAssembly.Memory({
    initial: 16 * PAGES_PER_MEGABYTE,
    maximum: MEMORY_MEGABYTES * PAGES_PER_MEGABYTE,
  });
  const engine = await newQuickJSWASMModuleFromVariant(
    newVariant(variant as unknown as QuickJSSyncVariant, { wasmModule, wasmMemory }),
  );
  const deadline = Date.now() + MAX_MILLISECONDS;
  let checks = 0;
  const spent = () => checks > MAX_CHECKS || Date.now() > deadline;
  const runtime = engine.newRuntime({
    maxStackSizeBytes: STACK_BYTES,
    interruptHandler: () => ++checks > 0 && spent(),
  });
  const vm = runtime.newContext();

  let output = "";
  const print = vm.newFunction("print", (line) => {
    if (output.length > MAX_CHARACTERS) return;
    output += `${vm.getString(line)}\n`;
    if (output.length > MAX_CHARACTERS) output = `${output.slice(0, MAX_CHARACTERS)}\n[The rest is cut.]`;
  });

  try {
    const finish = vm.callFunction(vm.evalCode(PRELUDE).unwrap(), vm.undefined, print).unwrap();
    const outcome = vm.callFunction(finish, vm.undefined, vm.evalCode(code, "code.js", ALLOW_AWAIT).unwrap()).unwrap();
    // A promise job costs about as much as a hundred jumps.
    for (; runtime.hasPendingJob() && !spent(); checks++) runtime.executePendingJobs(100);
    const state = vm.getPromiseState(outcome);
    if (state.type === "pending" || spent()) throw new Error("The code waits for a promise that never settles.");
    const json = vm.getString(vm.unwrapResult(state));
    return { result: JSON.parse(json).result, output };
  } catch (error) {
    return { error: spent() ? "The code passed the limit on work." : String(error).slice(0, 2000), output };
  }
}
