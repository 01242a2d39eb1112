import { BedrockRuntimeClient, type BedrockRuntimeClientConfig } from "@aws-sdk/client-bedrock-runtime";
import { FetchHttpHandler } from "@smithy/fetch-http-handler";
import { type Env, variable } from "../../runtime/identity.ts";
import { requiredKey } from "../common/failure.ts";

/** Everything comes from the app's variables, since a Worker has no profile or instance role to look for. */
function settingsOf(env: Env): BedrockRuntimeClientConfig {
  const place = {
    region: variable(env, "AWS_REGION") ?? variable(env, "AWS_DEFAULT_REGION") ?? requiredKey(env, "AWS_REGION"),
    endpoint: variable(env, "AWS_ENDPOINT_URL_BEDROCK_RUNTIME") ?? variable(env, "AWS_ENDPOINT_URL"),
    useFipsEndpoint: variable(env, "AWS_USE_FIPS_ENDPOINT") === "true",
    useDualstackEndpoint: variable(env, "AWS_USE_DUALSTACK_ENDPOINT") === "true",
  };
  const token = variable(env, "AWS_BEARER_TOKEN_BEDROCK");
  if (token) return { ...place, token: { token }, authSchemePreference: ["httpBearerAuth"] };
  const credentials = {
    accessKeyId: requiredKey(env, "AWS_ACCESS_KEY_ID"),
    secretAccessKey: requiredKey(env, "AWS_SECRET_ACCESS_KEY"),
    sessionToken: variable(env, "AWS_SESSION_TOKEN"),
  };
  return { ...place, credentials, authSchemePreference: ["sigv4"] };
}

export const signs = (env: Env): boolean => !variable(env, "AWS_BEARER_TOKEN_BEDROCK");

export const secretsIn = (env: Env): (string | undefined)[] =>
  ["AWS_BEARER_TOKEN_BEDROCK", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN"].map((name) => variable(env, name));

let last: { key: string; client: BedrockRuntimeClient } | undefined;

/** A client is costly to make, so it is kept for as long as its settings hold. */
export function clientFor(env: Env): BedrockRuntimeClient {
  const settings = settingsOf(env);
  const key = JSON.stringify(settings);
  if (last?.key !== key) {
    const client = new BedrockRuntimeClient({
      ...settings,
      requestHandler: new FetchHttpHandler(),
      // Its default would warn on the console of each refused request whose body was a stream.
      logger: { debug() {}, info() {}, warn() {}, error() {} },
      maxAttempts: 1,
      retryMode: "standard",
      defaultsMode: "standard",
      ignoreConfiguredEndpointUrls: true,
    });
    last = { key, client };
  }
  return last.client;
}
