import type { Notifier } from "../approval/notifier.ts";
import type { McpServerConfig, McpServingConfig } from "../mcp/config.ts";
import type { ModelOptions, ModelTraits, ToolChoice } from "../providers/provider.ts";
import type { TelemetryConfig } from "../runtime/telemetry.ts";
import type { Ranker } from "../selection/ranker.ts";
import type { Duration } from "../util/duration.ts";
import type { JsonObject, JsonSchema } from "../util/json.ts";
import type { Callback, Webhook } from "../webhooks/webhook.ts";
import type { Hooks } from "./hooks.ts";
import type { LimitsConfig } from "./limits.ts";

/** What happens to a call that needs approval: a person is asked, it runs unasked, or it is refused. */
export type ApprovalMode = "ask" | "approve" | "deny";

/** A narrowing of which tools may run. The deployment, the agent and the request each add one. */
export interface ToolPolicy {
  /** Substrings of names, or `=name`. Absent means every tool, and empty means none. */
  allowed?: string[];
  rejected?: string[];
  approval?: ApprovalMode;
}

/** How to steer the model during a turn. */
export interface Steering {
  /** A forced choice lasts one round. */
  toolChoice?: ToolChoice;
  /** False allows one call per reply. */
  parallelCalls?: boolean;
}

/** A JSON Schema, or a Standard Schema that can give one. */
export type OutputSchema = JsonSchema | { "~standard": unknown };

/** What the top level of the config sets for all agents, and what each can set for itself. */
export interface AgentDefaults extends Steering {
  /** `provider/model`. */
  model?: string;
  /** Tried in order when the model keeps failing. */
  fallbacks?: string[];
  modelOptions?: ModelOptions;
  instructions?: string;
  hooks?: Hooks;
  /** Called when a turn has finished, failed or been cancelled. */
  onTurnEnd?: Callback;
}

export interface AgentConfig extends AgentDefaults {
  tools?: ToolPolicy;
  /** Lets end users talk to it. They always reach the agent named `default`. */
  public?: boolean;
  /** Who decides on calls of tools that name nobody. */
  approvers?: string[];
  /** Makes every answer a validated object. */
  output?: OutputSchema;
  /** Gives end users and webhooks the crew tools. */
  crew?: boolean;
}

export interface JwtConfig {
  issuer: string;
  audience: string;
  jwksUrl?: string;
  /** The variable that holds a shared secret, in place of `jwksUrl`. */
  secretEnv?: string;
  /** The claims that tools see in `caller.claims`. They are stored with each message. */
  claims?: string[];
}

export interface ApproverConfig {
  notify?: Notifier | Notifier[];
  /** With `approvalPage.signIn`, the subjects or e-mail addresses that may use this approver's link. */
  identities?: string[];
}

export interface ApprovalPageConfig {
  /** Requires a JWT, such as an access proxy sets, in this header or cookie. `jwt` defaults to `auth.jwt`. */
  signIn?: { header?: string; cookie?: string; loginUrl?: string; jwt?: JwtConfig };
}

export interface ToolsConfig extends ToolPolicy {
  /** Files and folders. Defaults to `./tools`. */
  paths?: string | string[];
  /** npm packages that export tools. */
  require?: string | string[];
  /** False offers every permitted tool on every turn. */
  autoFilter?: boolean;
  /** False never offers `find_tools`. */
  findTools?: boolean;
  ranker?: Ranker;
  /** Inherited by every tool. */
  providerOptions?: JsonObject;
}

export interface Config extends AgentDefaults {
  /** Where people reach this deployment. Links are built from it. */
  publicUrl?: string;
  /** A Worker of your own that mounts the app: its file, from the config's folder, and the path that it mounts under. */
  entry?: { file: string; path?: string };
  auth?: { jwt?: JwtConfig };
  /** The origins whose pages may call the API. */
  cors?: { origins?: string[] };
  tools?: ToolsConfig;
  agents?: Record<string, AgentConfig>;
  approvers?: Record<string, ApproverConfig>;
  approvalPage?: ApprovalPageConfig;
  /** Overrides of what a model can do, by `provider/model`. */
  models?: Record<string, Partial<ModelTraits>>;
  limits?: LimitsConfig;
  /** Deletes a conversation that has been idle for this long. By default they are kept until deleted. */
  retention?: Duration;
  webhooks?: Record<string, Webhook>;
  mcpServers?: Record<string, McpServerConfig>;
  mcp?: McpServingConfig;
  /** Serves the web console at `/console`. By default, only local builds do. */
  console?: boolean;
  /** The folder of the crew's Markdown skills. Defaults to `./skills`. */
  skills?: string;
  /** Makes OpenTelemetry spans of rounds, model calls and tool runs. */
  telemetry?: TelemetryConfig;
  /** Logs the tools chosen for each turn. */
  verbose?: boolean;
  /** Also logs each request to a provider. */
  debug?: boolean;
}

/** Gives `toolround.config.ts` its types. */
export const defineConfig = (config: Config): Config => config;
