import { dirname, join } from "node:path";
import type { Email } from "../../../shared/runtime/platform.ts";
import { failedBuildProblem } from "../../build/failed-build.ts";
import type { Variables } from "../../build/local-variables.ts";
import { withSourcePlaces } from "../../build/source-places.ts";
import { type BuiltFile, writeFiles } from "../../build/write-files.ts";
import { printable } from "../../cli/output.ts";
import { lambdaFile } from "../bundle.ts";
import { type LocalFunctions, startFunctions } from "./functions.ts";
import { functionVariables, type LocalServices, startServices } from "./services.ts";

const printEmail = ({ to, subject, text }: Email) => console.error(printable(`E-mail to ${to}: ${subject}\n${text}`));

/** Lambda, DynamoDB, S3 and SQS on loopback ports, keeping their state in a folder. */
export function localAws(port: number, stateFolder: string) {
  let services: LocalServices | undefined;
  let functions: LocalFunctions | undefined;
  return {
    /** Starts serving the bundle, in place of the last one. */
    async serve({ files, variables }: { files: BuiltFile[]; variables: Variables }): Promise<void> {
      services ??= await startServices(join(stateFolder, "aws"), printEmail);
      await functions?.kill();
      const bundle = dirname(files[0]?.path ?? "");
      await writeFiles(bundle, files);
      const env = functionVariables(services.client.endpoint, services.resources, variables);
      const traced = withSourcePlaces(files);
      const output = (text: string) => process.stderr.write(printable(traced(text)));
      functions = await startFunctions({ bundle, port, env, output });
    },
    async stop(): Promise<void> {
      await functions?.kill();
      await services?.close();
    },
  };
}

/** Stands in for a bundle whose build failed, so that requests fail at once. The next one's sweep finds what is due. */
export function brokenLambda(folder: string): BuiltFile[] {
  const code = `const headers = { "content-type": "application/problem+json" };
export const http = async (_, response) => response.writeHead(503, headers).end(JSON.stringify(${failedBuildProblem}));
export const queue = async () => ({ batchItemFailures: [] });
export const sweep = async () => {};`;
  return [{ path: lambdaFile(folder), contents: Buffer.from(code) }];
}
