import type { CatalogTool } from "../runtime/app.ts";
import { type Embed, embedWith } from "./embeddings-api.ts";
import { excerptOf } from "./query.ts";
import type { Match, Ranker } from "./ranker.ts";

export interface EmbeddingsOptions {
  /** `openai/MODEL`, `compatible/MODEL`, or a function that embeds texts. */
  model: string | Embed;
  /** Asks a named model for shorter vectors, which take less memory and time. */
  dimensions?: number;
  /** The cosine from which a tool counts as similar. Models differ; the default is 0.3. */
  minSimilarity?: number;
  /** The most similar tools to add for one message. The default is 5. */
  limit?: number;
}

const batchSize = 100;
/** In reciprocal rank fusion, the larger this is, the more it matters to be on both lists than high on one. */
const fusionOffset = 10;

/**
 * Adds the tools that are closest in meaning to those that the built-in index finds.
 *
 * @example
 * defineConfig({ tools: { ranker: embeddingsRanker({ model: "openai/text-embedding-3-small" }) } });
 */
export function embeddingsRanker({ model, dimensions, minSimilarity = 0.3, limit = 5 }: EmbeddingsOptions): Ranker {
  const embed = typeof model === "string" ? embedWith(model, dimensions) : model;
  // Vectors, not promises: on Workers, one request must not wait for another's I/O.
  const known = new WeakMap<CatalogTool, Float32Array>();
  return {
    async rank({ text, tools, matches, env, signal }) {
      async function vectorsOf(texts: string[]) {
        const vectors = await embed(texts.map(excerptOf), { env, signal });
        if (vectors.length !== texts.length)
          throw new Error(`Expected ${texts.length} vectors, got ${vectors.length}.`);
        return vectors.map(toUnitLength);
      }
      async function learn(batch: CatalogTool[]) {
        const vectors = await vectorsOf(batch.map(({ name, description }) => `${name}: ${description}`));
        for (const [i, tool] of batch.entries()) known.set(tool, vectors[i] ?? new Float32Array());
      }
      const unknown = tools.filter((tool) => !known.has(tool));
      const batches = Map.groupBy(unknown, (_, i) => Math.floor(i / batchSize)).values();
      const [[wanted]] = await Promise.all([vectorsOf([text]), Promise.all(batches.map(learn))]);
      const similar = tools
        .map((tool) => ({ tool, score: dot(wanted ?? [], known.get(tool) ?? []) }))
        .filter(({ score }) => score >= minSimilarity)
        .sort(byScore);
      return fuse(matches, similar.slice(0, limit));
    },
  };
}

function fuse(...rankings: Match[][]): Match[] {
  const scores = new Map<CatalogTool, number>();
  for (const ranking of rankings) {
    for (const [place, { tool }] of ranking.entries())
      scores.set(tool, (scores.get(tool) ?? 0) + 1 / (fusionOffset + place));
  }
  return Array.from(scores, ([tool, score]) => ({ tool, score })).sort(byScore);
}

const byScore = (a: Match, b: Match): number => b.score - a.score;

function dot(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += (a[i] ?? 0) * (b[i] ?? 0);
  return sum;
}

function toUnitLength(vector: ArrayLike<number>): Float32Array {
  const length = Math.sqrt(dot(vector, vector)) || 1;
  return Float32Array.from(vector, (value) => value / length);
}
