import { splitModel } from "../providers/names.ts";
import { type Env, variable } from "../runtime/identity.ts";

/** Gives one vector for each text, in order. */
export type Embed = (texts: string[], context: { env: Env; signal: AbortSignal }) => Promise<ArrayLike<number>[]>;

/** Embeds through the `/embeddings` route of OpenAI, or of a compatible server. */
export function embedWith(name: string, dimensions?: number): Embed {
  const { provider, model } = splitModel(name);
  if (provider !== "openai" && provider !== "compatible") {
    throw new Error(
      `The embeddings model "${name}" must begin with openai/ or compatible/. For others, pass a function.`,
    );
  }
  const prefix = provider.toUpperCase();
  return async (input, { env, signal }) => {
    const key = variable(env, `${prefix}_API_KEY`);
    const base = variable(env, `${prefix}_BASE_URL`);
    if (provider === "openai" && !key) throw new Error("OPENAI_API_KEY is not set.");
    if (provider === "compatible" && !base) throw new Error("COMPATIBLE_BASE_URL is not set.");
    const response = await fetch(`${(base ?? "https://api.openai.com/v1").replace(/\/$/, "")}/embeddings`, {
      method: "POST",
      headers: { "content-type": "application/json", ...(key && { authorization: `Bearer ${key}` }) },
      body: JSON.stringify({ model, input, dimensions }),
      signal,
    });
    if (!response.ok) {
      // The body may quote the key.
      await response.body?.cancel();
      throw new Error(`${name} answered with status ${response.status}.`);
    }
    const { data }: { data: { index: number; embedding: number[] }[] } = await response.json();
    return data.toSorted((a, b) => a.index - b.index).map(({ embedding }) => embedding);
  };
}
