import type { App } from "../shared/runtime/app.ts";
import { connectStore, deploymentLoader } from "./lambda/deployment.ts";
import { httpHandler } from "./lambda/http.ts";
import { queueHandler } from "./lambda/queue.ts";
import { secretsVariable } from "./lambda/secrets-source.ts";
import { sweepHandler } from "./lambda/sweep.ts";

/** The handlers of the three functions. The app is loaded after the secrets, so that its modules can read them. */
export async function createLambda(loadApp: () => Promise<App>) {
  const aws = connectStore();
  const deployment = deploymentLoader(aws, loadApp);
  // Lambda gives a function more CPU while it starts. If this fails, the first invocation tries again and says why.
  if (process.env[secretsVariable]) await deployment().catch(() => {});
  return { http: httpHandler(deployment), queue: queueHandler(aws, deployment), sweep: sweepHandler(aws) };
}
