/** What our providers never reach in an SDK. They use it only to send one request and take the raw response. */
export interface SdkCuts {
  /** The only version that the cuts are known to fit. Any other is bundled whole. */
  version: string;
  /** Imports, as the SDK writes them, that are left out. What they would have given throws when it is called. */
  imports?: RegExp;
  /** The file that defines the client, and what to replace in it. */
  client: string;
  edits: [RegExp, string][];
}

export const sdkCuts: Record<string, SdkCuts> = {
  "@anthropic-ai/sdk": {
    version: "1.25.0",
    imports:
      /^@opentelemetry\/|\/(tracing|streaming|parse|pagination|to-file|stringify|credential-chain|token-cache)\.mjs$/,
    client: "client.mjs",
    edits: [
      // We switch its tracing off.
      [/^.*(resolveOpenTelemetryOptions\(|this\._tracer = ).*$/gm, ""],
      // Hundreds of subclasses of `APIError`, of which we read only the status and the body.
      [/^import \{ ERROR_CODE_CLASSES \}.*$/gm, "const ERROR_CODE_CLASSES = new Map();"],
    ],
  },
  openai: {
    version: "7.83.0",
    imports: /\/resources\/|\/(streaming|pagination|to-file|stringify|(x509-)?workload-identity-auth)\.mjs$/,
    client: "client.mjs",
    edits: [
      [/this\.\w+ = new API\.\w+\(this\);/g, ""],
      // We always give it a key.
      [/isX509WorkloadIdentity\(workloadIdentity\)/g, "false"],
    ],
  },
  "@google/genai": {
    version: "3.12.0",
    client: "dist/web/index.mjs",
    edits: [
      // Each of its resources is made of the one transport, `apiClient`, at once or in a getter.
      [/(?<=this\.\w+ = )(new [\w$]+\((this\.models, )?|buildGoogleGenAIClient\()this\.apiClient\b/g, "void (0"],
      // These would keep the largest of them.
      [/^Models\.logged\w+ = false;$/gm, ""],
    ],
  },
};
