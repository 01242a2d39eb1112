import { readFileSync } from "node:fs";
import { parseEnv } from "node:util";
import type { Secrets } from "../../functions/lambda/secrets-source.ts";
import { settingVariables } from "../../shared/config/environment.ts";
import type { Env } from "../../shared/runtime/identity.ts";
import { toText } from "../../shared/util/bytes.ts";
import { BuildError, failOn } from "../build/build-error.ts";
import { localVariables } from "../build/local-variables.ts";
import { resolvePath } from "../build/paths.ts";
import { loadProject } from "../build/project.ts";
import { type Command, UsageError } from "./command.ts";
import { missingVariables } from "./deploy-needs.ts";
import { lackedByTools } from "./deploy-tool-variables.ts";
import { warn } from "./output.ts";
import { platformFlag, platformOf } from "./platform-flag.ts";
import { projectFlags, readProjectFlags } from "./project-flags.ts";

const awsFlags = {
  stack: { value: "NAME", help: "On AWS, the stack's name (default: toolround- and the project's name)" },
  yes: { help: "On AWS, do not ask before changing permissions" },
};

/** The user makes these up. A requester sees signatures made with the secret, and can test guesses against them offline. */
const ownSecrets = ["TOOLROUND_API_KEY", "TOOLROUND_SECRET", "TOOLROUND_SECRET_PREVIOUS"];
const shortestSecret = 32;

export const command: Command = {
  usage: "deploy",
  flags: {
    ...platformFlag,
    secrets: { value: "FILE", help: "NAME=value lines to store as the deployment's secrets" },
    "dry-run": { help: "Check and build, and contact no account" },
    ...awsFlags,
    ...projectFlags,
  },
  async run(args) {
    const input = readProjectFlags(args);
    const dryRun = args.has("dry-run");
    const onAws = platformOf(args) === "aws";
    const stray = Object.keys(awsFlags).find((flag) => !onAws && args.has(flag));
    if (stray) throw new UsageError(`--${stray} needs --platform aws.`);
    const file = args.value("secrets");
    const secrets = file === undefined ? {} : readSecretsFile(resolvePath(input.cwd, file));
    const target = onAws
      ? (await import("./deploy-aws.ts")).awsTarget(input, args)
      : (await import("./deploy-cloudflare.ts")).cloudflareTarget(input);

    // The project is judged by the variables that the deployment will have, not by those of this machine.
    const env: Env = {
      ...(dryRun ? {} : await target.storedSecrets()),
      ...secrets,
      ...(await target.plainVariables()),
    };
    const leftBehind = Object.entries(localVariables(input)).filter(
      ([name, value]) => settingVariables.has(name) && value !== env[name],
    );
    for (const [name] of leftBehind) warn(`${name} is set on this machine only. To deploy it, put it in the config.`);
    const inputs = new Set<string>();
    const project = await loadProject({ ...input, env, onInput: (path) => inputs.add(path) });
    project.warnings.forEach(warn);

    const { publicUrl, approvers = {} } = project.settings;
    if (!publicUrl && Object.values(approvers).some(({ notify }) => notify)) {
      warn("It will answer 503 until approvers' links can be built. Set `publicUrl` to its URL, and deploy again.");
    }

    const needs = missingVariables(project.settings, env);
    for (const [name, file] of lackedByTools(project, inputs, env)) {
      const lack = dryRun ? "the account may lack" : "the deployment lacks";
      if (!needs.includes(name)) warn(`${file} mentions ${name}, which ${lack}. To store it, use --secrets FILE.`);
    }
    const missing = needs.map((name) => `  ${name}`);
    if (missing.length > 0 && dryRun) warn(`A real deploy stops unless the account holds:\n${missing.join("\n")}`);
    if (missing.length > 0 && !dryRun) {
      const advice = "Put them in a file of NAME=value lines, and pass it with --secrets FILE.";
      throw new BuildError(["Nothing was deployed, because these secrets are missing:", ...missing, advice].join("\n"));
    }
    return target.ship(project, { secrets, dryRun });
  },
};

function readSecretsFile(path: string): Secrets {
  const entries = Object.entries(parseEnv(toText(readFileSync(path))));
  // A line that is no NAME=value may be part of a secret, so none is quoted.
  if (entries.length === 0 || entries.some(([name]) => !/^\w+$/.test(name))) {
    throw new BuildError(`${path} must hold NAME=value lines, in UTF-8.`);
  }
  failOn(entries.flatMap(([name, value = ""]) => faultsOf(name, value.trim()).map((fault) => `${path}: ${fault}`)));
  return Object.fromEntries(entries) as Secrets;
}

function faultsOf(name: string, value: string): string[] {
  if (!value) return [`${name} has no value.`];
  if (!ownSecrets.includes(name) || value.length >= shortestSecret) return [];
  return [`${name} needs at least ${shortestSecret} characters. Make one with: openssl rand -base64 32`];
}
