import * as z from "zod";
import type * as config from "../../shared/config/config.ts";
import type { Hooks } from "../../shared/config/hooks.ts";
import { defaultLimits } from "../../shared/config/limits.ts";
import type { ModelOptions, ModelTraits } from "../../shared/providers/provider.ts";
import { jsonSchemaOf } from "../../shared/tool/schema.ts";
import { serverShape } from "../mcp/server-shape.ts";
import { acceptedBy, callable, data, duration, flag, madeBy, shapeOf, text, texts, webUrl } from "./shapes.ts";

const count = z.union([z.int().positive(), z.literal(Number.POSITIVE_INFINITY)]);
const byName = (value: z.ZodType) => z.record(z.string(), value);
const oneOrMore = (item: z.ZodType) => z.union([z.array(item), item]);

const agentDefaults = {
  model: text,
  fallbacks: texts,
  modelOptions: shapeOf<ModelOptions>({
    maxTokens: z.int().positive(),
    reasoning: z.enum(["none", "low", "medium", "high", "max"]),
    temperature: z.number().min(0),
    stream: flag,
    cache: flag,
    providerOptions: byName(data),
  }).partial(),
  instructions: z.string(),
  toolChoice: z.union([z.enum(["auto", "none", "required"]), shapeOf({ tool: text })]),
  parallelCalls: flag,
  hooks: shapeOf<Hooks>({
    beforeModel: callable,
    afterModel: callable,
    beforeTool: callable,
    afterTool: callable,
  }).partial(),
  onTurnEnd: madeBy("a callback helper"),
};

const policy = {
  allowed: z.array(z.string()),
  rejected: z.array(z.string()),
  approval: z.enum(["ask", "approve", "deny"]),
};

const agent = shapeOf<config.AgentConfig>({
  ...agentDefaults,
  tools: shapeOf<config.ToolPolicy>(policy).partial(),
  public: flag,
  approvers: texts.min(1),
  output: acceptedBy(jsonSchemaOf),
  crew: flag,
}).partial();

const jwt = shapeOf<config.JwtConfig>({
  issuer: text,
  audience: text,
  jwksUrl: webUrl,
  secretEnv: text,
  claims: texts,
}).partial();

const signIn = shapeOf<NonNullable<config.ApprovalPageConfig["signIn"]>>({
  header: text,
  cookie: text,
  loginUrl: text,
  jwt,
}).partial();

const traits = shapeOf<ModelTraits>({
  contextWindow: count,
  maxOutputTokens: count,
  files: byName(z.number().min(0)),
  forcedChoice: flag,
  addsTools: flag,
  removesTools: flag,
  maxTools: count,
  quirks: byName(z.union([flag, z.string()])),
}).partial();

const limits = Object.entries(defaultLimits).map(([name, value]) => [
  name,
  typeof value === "string" ? duration : name.startsWith("crew") ? z.int().min(0) : count,
]);

export const configShape = shapeOf<config.Config>({
  ...agentDefaults,
  publicUrl: webUrl,
  entry: shapeOf<NonNullable<config.Config["entry"]>>({ file: text, path: z.string().startsWith("/").optional() }),
  auth: shapeOf<NonNullable<config.Config["auth"]>>({ jwt }).partial(),
  cors: shapeOf<NonNullable<config.Config["cors"]>>({ origins: texts }).partial(),
  tools: shapeOf<config.ToolsConfig>({
    ...policy,
    paths: oneOrMore(z.string()),
    require: oneOrMore(z.string()),
    autoFilter: flag,
    findTools: flag,
    ranker: z.looseObject({ rank: callable }),
    providerOptions: data,
  }).partial(),
  agents: byName(agent),
  approvers: byName(
    shapeOf<config.ApproverConfig>({ notify: oneOrMore(madeBy("one of `notifiers`")), identities: texts }).partial(),
  ),
  approvalPage: shapeOf<config.ApprovalPageConfig>({ signIn }).partial(),
  models: byName(traits),
  limits: shapeOf(Object.fromEntries(limits)).partial(),
  retention: duration,
  webhooks: byName(madeBy("one of `webhooks`")),
  mcpServers: byName(serverShape),
  mcp: z.union([flag, shapeOf({ agent: text }).partial()]),
  console: flag,
  skills: text,
  telemetry: z.strictObject({
    tracer: z.custom(
      (tracer) => typeof Object(tracer).startActiveSpan === "function",
      "expected an OpenTelemetry tracer",
    ),
    content: flag.optional(),
    flush: callable.optional(),
  }),
  verbose: flag,
  debug: flag,
}).partial();
