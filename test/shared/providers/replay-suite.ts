import { expect, onTestFinished, test } from "vitest";
import { textOf } from "../../../shared/conversation/content.ts";
import type { Provider } from "../../../shared/providers/provider.ts";
import { afterReply } from "../../support/history.ts";
import { callModel } from "../../support/model-call.ts";
import { hasRecordings, readRecording, recordingNames, replay } from "../../support/replay.ts";

interface Replayed {
  provider: Provider;
  env(url: string): Record<string, string>;
  /** By the recording's name. */
  errors: Record<string, object>;
  /** The text, calls and usage that the SDK's own parser finds in the next response. */
  expected(url: string, isStream: boolean): Promise<object>;
  /** The JSON in a response that the next request must hold. */
  echoed(body: string, isStream: boolean): string[];
}

/** Holds a provider to the SDK's own reading of each recorded response. */
export function replaysEvery(api: string, { provider, env, errors, expected, echoed }: Replayed): void {
  test.skipIf(!hasRecordings)("is there", () => expect(recordingNames(api).length).toBeGreaterThan(0));

  test.each(recordingNames(api))("%s", async (name) => {
    const server = await replay();
    onTestFinished(server.close);
    for (const exchange of readRecording(api, name)) {
      const model = exchange.request.body.model ?? /models\/(.+):/.exec(exchange.request.url)[1];
      const call = (request = {}) => {
        server.queue.push(exchange);
        return callModel(provider, env(server.url), { model, ...request });
      };
      if (exchange.response.status !== 200) {
        const error = await call().catch((thrown) => thrown);
        expect(error).toMatchObject({ name: "ModelError", ...errors[name] });
        expect(error.message).not.toContain("invalid-key");
        expect(server.requests).toHaveLength(1);
        continue;
      }

      // The request always asks for a stream here, so most answers come in the form that was not asked for.
      const { parts, usage, stop, deltas } = await call();
      const isStream = exchange.response.contentType.includes("event-stream");
      const calls = parts
        .filter((part) => part.type === "call")
        .map((part) => ({ id: part.providerId, name: part.name, arguments: JSON.parse(part.arguments) }));
      server.queue.push(exchange);
      expect({ text: textOf(parts), calls, usage }).toEqual(await expected(server.url, isStream));
      expect(stop).toBe("end");
      expect(deltas).toEqual({ text: textOf(parts), reasoning: textOf(parts, "reasoning") });

      const again = await call({ entries: afterReply(parts), options: { stream: false } });
      expect(again.parts).toEqual(parts);
      const sent = JSON.stringify(server.requests.at(-1).body);
      for (const piece of echoed(exchange.response.body, isStream)) expect(sent).toContain(piece);
    }
  });
}
