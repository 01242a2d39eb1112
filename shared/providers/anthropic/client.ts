import { BaseAnthropic } from "@anthropic-ai/sdk/client";
import { keptClient } from "../common/kept-client.ts";

type Build = BaseAnthropic["buildRequest"];

/** Our requests go to one path, and differ only in their bodies and own headers. Building the rest is half of the SDK's cost. */
class Client extends BaseAnthropic {
  #common: ReturnType<Build> | undefined;

  override async buildRequest(...[{ method, path, body, headers: own, signal }]: Parameters<Build>): ReturnType<Build> {
    this.#common ??= super.buildRequest({ method, path });
    const common = await this.#common;
    const headers = new Headers(common.req.headers);
    for (const [name, value] of Object.entries(own ?? {})) headers.set(name, value);
    return { ...common, req: { ...common.req, headers, body: body as BodyInit, signal } };
  }
}

export const clientFor = keptClient(
  (baseURL, apiKey: string) =>
    // The round times the request. The timeout only keeps the SDK's own timer out of its way.
    new Client({ apiKey, baseURL, timeout: 3_600_000, maxRetries: 0, openTelemetry: false, logLevel: "off" }),
);
