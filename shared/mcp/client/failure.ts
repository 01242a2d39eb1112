import { ProtocolError, SdkError, SdkErrorCode, SdkHttpError } from "@modelcontextprotocol/client";
import { causeOf, messageOf } from "../../util/errors.ts";
import { streamEnded } from "./connection.ts";
import type { Endpoint } from "./endpoint.ts";

const longestReason = 2000;

/** Besides 4xx: the server, or a proxy such as Cloudflare's, says that the request was never taken on. */
const turnedAway = [501, 503, 521, 522, 523, 525, 526, 530];
const neverConnected = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(HOST|NET)UNREACH|UND_ERR_CONNECT_TIMEOUT)$|CERT/;

/** Whether a request that failed this way may have taken effect all the same. */
export function isInDoubt(error: unknown): boolean {
  if (error instanceof ProtocolError) return error.code === streamEnded;
  if (error instanceof SdkHttpError) return error.status >= 500 && !turnedAway.includes(error.status);
  if (error instanceof SdkError && error.code === SdkErrorCode.ClientHttpForbidden) return false;
  return !neverConnected.test(String(Object(causeOf(error)).code));
}

export function reasonOf(error: unknown, endpoint?: Endpoint): string {
  const reason =
    error instanceof SdkHttpError
      ? `HTTP ${error.status} ${String(error.data.text ?? error.statusText ?? "")}`.trim()
      : messageOf(causeOf(error));
  return (endpoint?.redact(reason) ?? reason).slice(0, longestReason);
}
