import { createHash } from "node:crypto";
import { ConverseCommand, ConverseStreamCommand } from "@aws-sdk/client-bedrock-runtime";
import { type RequestBody, requestBody } from "../common/body.ts";
import { announce } from "../common/response.ts";
import type { Provider } from "../provider.ts";
import { clientFor, secretsIn, signs } from "./client.ts";
import { failureOf } from "./failure.ts";
import { readReply, replyOf } from "./reply.ts";
import { renderRequest } from "./request.ts";
import { traits } from "./traits.ts";

const maxRequestBytes = 25_000_000;

/** Before the SDK measures and signs the body. */
const beforeSigning = { step: "build", priority: "high" } as const;

/** Before the SDK reads the response. */
const beforeReading = { step: "deserialize", priority: "low" } as const;

export const provider: Provider = {
  traits,

  async complete(request, io) {
    const client = clientFor(io.env);
    const prepared = await requestBody(renderRequest(request), io, maxRequestBytes);
    const input = { modelId: request.model };
    const options = { abortSignal: io.signal };
    try {
      const ownBody = withBody(prepared, signs(io.env));
      if (request.options.stream === false) {
        const command = new ConverseCommand(input);
        command.middlewareStack.add(ownBody, beforeSigning);
        return announce(replyOf(await client.send(command, options)), io);
      }
      let events: ReadableStream<Uint8Array> | undefined;
      const command = new ConverseStreamCommand(input);
      command.middlewareStack.add(ownBody, beforeSigning);
      // The SDK still reads a refusal. Of a reply it gets an empty stream.
      command.middlewareStack.add(
        (next) => async (args) => {
          const result = await next(args);
          const response = result.response as { statusCode: number; body: ReadableStream<Uint8Array> };
          if (response.statusCode < 300) [events, response.body] = [response.body, new Blob([]).stream()];
          return result;
        },
        beforeReading,
      );
      await client.send(command, options);
      return await readReply(events, io);
    } catch (error) {
      throw failureOf(error, io.signal, secretsIn(io.env));
    }
  },
};

/** The SDK serializes only the model's id. Our body takes the place of its own, and its signer takes a stream's hash. */
const withBody =
  ({ body, headers: ours, chunks }: RequestBody, isSigned: boolean) =>
  <Args extends { request: unknown }, Result>(next: (args: Args) => Promise<Result>) =>
  async (args: Args) => {
    const { headers } = Object.assign(args.request as { headers: Record<string, string> }, { body });
    for (const [name, value] of Object.entries(ours)) headers[name.toLowerCase()] = value;
    if (chunks && isSigned) {
      const hash = createHash("sha256");
      for await (const bytes of chunks()) hash.update(bytes);
      headers["x-amz-content-sha256"] = hash.digest("hex");
    }
    return next(args);
  };
