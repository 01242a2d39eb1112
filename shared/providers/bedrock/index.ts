import { ConverseCommand, ConverseStreamCommand } from "@aws-sdk/client-bedrock-runtime";
import { wholeBody } from "../common/body.ts";
import { announce } from "../common/response.ts";
import type { Provider } from "../provider.ts";
import { clientFor, secretsIn } from "./client.ts";
import { failureOf } from "./failure.ts";
import { readReply, replyOf } from "./reply.ts";
import { renderRequest } from "./request.ts";
import { traits } from "./traits.ts";

const maxRequestBytes = 25_000_000;

/** Before the SDK measures and signs the body. */
const beforeSigning = { step: "build", priority: "high" } as const;

export const provider: Provider = {
  traits,

  async complete(request, io) {
    const client = clientFor(io.env);
    const body = await wholeBody(renderRequest(request), io, maxRequestBytes);
    // The SDK serializes only the model's id. The body, which is text already, takes the place of its own.
    const withBody =
      <Args extends { request: unknown }, Result>(next: (args: Args) => Result) =>
      (args: Args) => {
        Object.assign(args.request as object, { body });
        return next(args);
      };
    const input = { modelId: request.model };
    const options = { abortSignal: io.signal };
    try {
      if (request.options.stream === false) {
        const command = new ConverseCommand(input);
        command.middlewareStack.add(withBody, beforeSigning);
        return announce(replyOf(await client.send(command, options)), io);
      }
      const command = new ConverseStreamCommand(input);
      command.middlewareStack.add(withBody, beforeSigning);
      return await readReply((await client.send(command, options)).stream, io);
    } catch (error) {
      throw failureOf(error, io.signal, secretsIn(io.env));
    }
  },
};
