import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { bundleLambda, lambdaFile } from "../../../infra/aws/bundle.ts";
import { startFunctions } from "../../../infra/aws/local/functions.ts";
import { functionVariables, startServices } from "../../../infra/aws/local/services.ts";
import { locate } from "../../../infra/build/location.ts";
import { loadProject } from "../../../infra/build/project.ts";
import { writeFiles } from "../../../infra/build/write-files.ts";
import { cpuOf, median } from "../rig/contender.ts";
import { meterOf } from "../rig/meter.ts";
import { startOutside } from "../rig/outside.ts";
import { scratch } from "../rig/scratch.ts";
import { scriptOf } from "../rig/script.ts";
import { toolroundClient, variables, writeProject } from "../rig/toolround.ts";

/** CPU of the Node process that runs the Lambda bundle, with its local host. DynamoDB, S3 and SQS run in this one. */
export async function lambda({ passes }) {
  const root = writeProject({ tools: 50, filter: true });
  const [project, out] = [await loadProject({ ...locate(root), env: {}, flags: {} }), join(root, "out")];
  const bundle = dirname(lambdaFile(out));
  await writeFiles(bundle, await bundleLambda(project, out, { local: false }));
  const outside = await startOutside();
  const services = await startServices(scratch(), () => {});
  const given = { ...variables, ANTHROPIC_BASE_URL: `http://127.0.0.1:${outside.port}` };
  const env = functionVariables(services.client.endpoint, services.resources, given);
  const functions = await startFunctions({ bundle, env, output: () => {} });

  const meter = meterOf(functions.pid);
  const client = toolroundClient(functions.url);
  const turnCost = (turn) =>
    cpuOf(meter, async () =>
      assert.ok((await client.turn("long", scriptOf(turn).question)).startsWith(`[answer ${turn}]`)),
    );
  const started = await meter.cpu();
  const turns = [];
  for (let turn = 0; turn < 50; turn++) turns.push(await turnCost(turn));

  await functions.kill();
  await services.close();
  outside.close();
  const round = median(turns.slice(-passes)) / 2;
  return {
    lambdaMs: { "start, with Node and the host": started, "first turn": turns[0], "round, 200 messages": round },
  };
}
