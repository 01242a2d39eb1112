/** Holds an SSM path, which starts with a slash, or else the name or ARN of a secret in Secrets Manager. */
export const secretsVariable = "TOOLROUND_AWS_SECRETS";

export type Secrets = Record<string, string>;

/** The variables that are kept there. Only the SDK of the service in use is loaded. */
export async function readSecrets(source: string): Promise<Secrets> {
  if (source.startsWith("/")) return (await import("./ssm.ts")).readParameters(source);
  return (await import("./secrets-manager.ts")).readSecret(source);
}
