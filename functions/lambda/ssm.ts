import { paginateGetParametersByPath, SSMClient } from "@aws-sdk/client-ssm";
import { clientOptions } from "../../shared/store/dynamodb/client-options.ts";

const client = new SSMClient(clientOptions(5000));

/** The parameters directly under a path, by the last part of their names. */
export async function readParameters(Path: string): Promise<Record<string, string>> {
  const pages = await Array.fromAsync(paginateGetParametersByPath({ client }, { Path, WithDecryption: true }));
  const parameters = pages.flatMap((page) => page.Parameters ?? []);
  return Object.fromEntries(parameters.map(({ Name = "", Value = "" }) => [Name.split("/").at(-1), Value]));
}
