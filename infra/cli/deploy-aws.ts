import { existsSync, readFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { PutParameterCommand, SSMClient } from "@aws-sdk/client-ssm";
import { readSecrets } from "../../functions/lambda/secrets-source.ts";
import { splitModel } from "../../shared/providers/names.ts";
import { toText } from "../../shared/util/bytes.ts";
import { messageOf } from "../../shared/util/errors.ts";
import { bundleLambda, lambdaFile } from "../aws/bundle.ts";
import { withOptionalPeers } from "../aws/optional-peer.ts";
import { BuildError } from "../build/build-error.ts";
import type { Location } from "../build/location.ts";
import { shownFrom } from "../build/paths.ts";
import type { Project } from "../build/project.ts";
import { writeFiles } from "../build/write-files.ts";
import { type Arguments, UsageError } from "./command.ts";
import { emailSenders } from "./deploy-needs.ts";
import { findProgram, type Target } from "./deploy-target.ts";

export function awsTarget(location: Location, args: Arguments): Target {
  const stack = args.value("stack") ?? usualStack(location);
  if (!/^[A-Za-z][A-Za-z0-9-]{0,127}$/.test(stack)) {
    throw new UsageError("--stack must start with a letter, and hold at most 128 letters, digits and hyphens.");
  }
  followCdkDefaults();
  const path = `/toolround/${stack}`;
  const failedTo = (action: string) => (error: unknown) => {
    throw new BuildError(`Could not ${action} the secrets under ${path} in SSM: ${messageOf(error)}`);
  };

  return {
    // Lambda gives a function its role's credentials, and they serve for Bedrock.
    plainVariables: async () => ({ AWS_ACCESS_KEY_ID: "role" }),

    storedSecrets: () => readSecrets(path).catch(failedTo("read")),

    async ship(project, { secrets, dryRun }) {
      const { synthesize } = await withOptionalPeers("aws-cdk aws-cdk-lib constructs", () => import("../aws/stack.ts"));
      const folder = join(location.root, ".toolround");
      const [bundle, assembly] = [dirname(lambdaFile(folder)), join(folder, "cdk.out")];
      await writeFiles(bundle, await bundleLambda(project, folder, { local: false }));
      await rm(assembly, { recursive: true, force: true });
      const grants = { bedrockModels: bedrockModels(project), emailSenders: emailSenders(project.settings) };
      const template = synthesize(stack, assembly, { bundle, secrets: path, ...grants });
      console.log(`Wrote ${shownFrom(location.cwd, template)}. Its functions read their secrets from ${path} in SSM.`);
      if (dryRun) return 0;

      const cdk = findProgram(location, "aws-cdk", "cdk");
      const ssm = new SSMClient();
      for (const [name, Value] of Object.entries(secrets)) {
        const put = new PutParameterCommand({ Name: `${path}/${name}`, Value, Type: "SecureString", Overwrite: true });
        await ssm.send(put).catch(failedTo("write"));
      }
      return (
        cdk(["deploy", "--app", assembly, ...(args.has("yes") ? ["--require-approval", "never"] : [])]).status ?? 1
      );
    },
  };
}

/** The CDK reads `AWS_DEFAULT_…` too and the SDK does not, which would part the secrets from their stack. */
function followCdkDefaults(): void {
  for (const name of ["REGION", "PROFILE"]) {
    const fallback = process.env[`AWS_DEFAULT_${name}`];
    if (fallback) process.env[`AWS_${name}`] ||= fallback;
  }
}

/** Named after the project, so that two projects in one account do not replace each other. */
function usualStack({ root }: Location): string {
  const manifest = join(root, "package.json");
  const name = (existsSync(manifest) && JSON.parse(toText(readFileSync(manifest))).name) || basename(root);
  return ["toolround", ...(name.match(/[A-Za-z0-9]+/g) ?? [])].join("-");
}

/** A crewmate may be given any model that `models` names. */
function bedrockModels({ settings }: Project): string[] {
  const ofAgents = [...settings.agents.values()].flatMap(({ model = "", fallbacks = [] }) => [model, ...fallbacks]);
  const models = new Set([...ofAgents, ...Object.keys(settings.models ?? {})]);
  return [...models].map(splitModel).flatMap(({ provider, model }) => (provider === "bedrock" ? model : []));
}
