import { GetSecretValueCommand, SecretsManagerClient } from "@aws-sdk/client-secrets-manager";
import { clientOptions } from "../../shared/store/dynamodb/client-options.ts";
import { isRecord } from "../../shared/util/json.ts";

const client = new SecretsManagerClient(clientOptions(5000));

/** A secret that is a JSON object of variables. */
export async function readSecret(SecretId: string): Promise<Record<string, string>> {
  const { SecretString = "" } = await client.send(new GetSecretValueCommand({ SecretId }));
  const variables = parse(SecretString);
  if (!isRecord(variables)) throw new Error(`The secret ${SecretId} must be a JSON object of variables.`);
  return Object.fromEntries(Object.entries(variables).map(([name, value]) => [name, String(value ?? "")]));
}

/** The message of a syntax error would quote the secret. */
function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
