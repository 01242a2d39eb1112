import { APIError, OpenAI } from "openai";
import { requestBody } from "../common/body.ts";
import { lostConnection } from "../common/failure.ts";
import type { JsonText } from "../common/json-text.ts";
import { keptClient } from "../common/kept-client.ts";
import { largestRequest } from "../common/pieces.ts";
import type { ModelIo, ModelReply } from "../provider.ts";
import { type Endpoint, failureOf } from "./failure.ts";

/** Takes nothing from the process's environment: what is meant for OpenAI must not reach another host. */
class Client extends OpenAI {
  constructor(baseUrl: string, key: Endpoint["key"]) {
    super({
      baseURL: baseUrl,
      apiKey: key ?? "unused",
      adminAPIKey: null,
      organization: null,
      project: null,
      maxRetries: 0,
      // The round times the request.
      timeout: 3_600_000,
      logLevel: "off",
    });
    // This replaces what the SDK read from OPENAI_CUSTOM_HEADERS.
    this._options.defaultHeaders = key ? {} : { Authorization: null };
  }
}

const clientFor = keptClient((baseUrl, key: Endpoint["key"]) => new Client(baseUrl, key));

/** Sends JSON text through OpenAI's SDK, and has `read` make a reply of the raw response. */
export async function exchange(
  endpoint: Endpoint,
  { path, json }: { path: string; json: JsonText },
  io: ModelIo,
  read: (response: Response) => Promise<ModelReply>,
): Promise<ModelReply> {
  const { body, headers } = await requestBody(json, io, largestRequest);
  try {
    const response = await clientFor(endpoint.baseUrl, endpoint.key)
      .post(path, { body, headers, signal: io.signal })
      .asResponse();
    io.onActivity();
    return await read(response);
  } catch (thrown) {
    if (thrown instanceof APIError && thrown.status) {
      throw failureOf(endpoint, thrown.error ?? thrown.message, thrown.status, thrown.headers);
    }
    throw lostConnection(endpoint.provider, thrown, io.signal, [endpoint.key]);
  }
}
