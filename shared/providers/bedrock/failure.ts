import type { BedrockRuntimeServiceException } from "@aws-sdk/client-bedrock-runtime";
import { messageOf } from "../../util/errors.ts";
import { own } from "../../util/json.ts";
import { lostConnection, refusalError } from "../common/failure.ts";

/** For exceptions inside a stream, which have no status, and for those whose status misleads. */
const statuses: Record<string, number> = {
  ValidationException: 400,
  ThrottlingException: 429,
  InternalServerException: 500,
  ModelErrorException: 500,
  ModelStreamErrorException: 500,
  ModelNotReadyException: 503,
  ServiceUnavailableException: 503,
};

export function failureOf(thrown: unknown, signal: AbortSignal, secrets: (string | undefined)[]): unknown {
  const { name = "", $metadata, $response }: Partial<BedrockRuntimeServiceException> = Object(thrown);
  const status = own(statuses, name) ?? $metadata?.httpStatusCode ?? $response?.statusCode ?? 0;
  if (signal.aborted || status < 300) return lostConnection("Bedrock", thrown, signal, secrets);
  const headers = new Headers($response?.headers);
  return refusalError({ provider: "Bedrock", status, message: messageOf(thrown), headers, secrets });
}
