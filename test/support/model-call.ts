import type { FilePart } from "../../shared/conversation/content.ts";
import type { ModelRequest, Provider } from "../../shared/providers/provider.ts";
import type { Env } from "../../shared/runtime/identity.ts";

const contents = new Map<string, Uint8Array>();

/** A file that `callModel` can read. */
export function storedFile(name: string, mediaType: string, bytes: Uint8Array): FilePart {
  const id = `file${contents.size}`;
  contents.set(id, bytes);
  return { type: "file", id, name, mediaType, size: bytes.length };
}

/** One request through a provider, without a round. */
export async function callModel(
  provider: Provider,
  env: Env,
  request: Partial<ModelRequest> & { model: string },
  signal = new AbortController().signal,
) {
  const deltas = { text: "", reasoning: "" };
  const reply = await provider.complete(
    {
      traits: provider.traits(request.model),
      instructions: "",
      tools: [],
      entries: [{ role: "user", parts: [{ type: "text", text: "Hello" }] }],
      toolChoice: "auto",
      parallelCalls: true,
      options: {},
      ...request,
    },
    {
      env,
      signal,
      readFile: async ({ id }) => contents.get(id) as Uint8Array,
      openFile: async ({ id }) => new Blob([contents.get(id)]).stream(),
      onDelta: (kind, text) => {
        deltas[kind] += text;
      },
      onActivity() {},
    },
  );
  return { ...reply, deltas };
}
