/** By default the SDK waits for ever on a connection that died, as one does while Lambda has the process frozen. */
export const clientOptions = (requestTimeout: number) => ({
  maxAttempts: 6,
  requestHandler: { connectionTimeout: 3000, requestTimeout, throwOnRequestTimeout: true },
});
