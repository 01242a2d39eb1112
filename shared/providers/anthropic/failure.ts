import { own } from "../../util/json.ts";
import { refusalError } from "../common/failure.ts";
import type { ModelError, ModelErrorCode } from "../model-error.ts";

export interface ErrorBody {
  error?: { type?: string; message?: string; details?: { error_code?: string } };
}

/** An error inside a stream comes without a status. */
const statuses: Record<string, number> = {
  invalid_request_error: 400,
  authentication_error: 401,
  billing_error: 402,
  permission_error: 403,
  not_found_error: 404,
  rate_limit_error: 429,
  overloaded_error: 529,
};

const codes: Record<string, ModelErrorCode> = {
  image_dimensions_too_large: "file_rejected",
  media_processing_failed: "file_rejected",
  document_text_limit_exceeded: "file_rejected",
  request_json_values_limit_exceeded: "context_length",
  request_body_timeout: "model_unavailable",
  contract_spend_limit_reached: "model_rejected",
  enforced_spend_limit_reached: "model_rejected",
};

interface Failure {
  body: ErrorBody | undefined;
  apiKey: string;
  status?: number;
  headers?: Headers;
  /** For a body that is not the API's own, such as a proxy's. */
  message?: string;
}

export function failureOf({ body, apiKey, status, headers, message }: Failure): ModelError {
  const error = body?.error;
  return refusalError({
    provider: "Anthropic",
    status: status ?? own(statuses, error?.type ?? "") ?? 500,
    message: String(error?.message ?? message ?? error?.type),
    code: own(codes, error?.details?.error_code ?? ""),
    headers,
    secrets: [apiKey],
  });
}
