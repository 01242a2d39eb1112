import { flags, runCases } from "../rig/run-cases.ts";
import { cli } from "./cli.ts";
import { growth } from "./growth.ts";
import { lambda } from "./lambda.ts";
import { limits } from "./limits.ts";
import { attachment, conversation } from "./memory.ts";
import { providers } from "./providers.ts";
import { requests } from "./requests.ts";

// What has no peer to compare with, small and large.
const figures = await runCases({ providers, growth, requests, attachment, conversation, limits, lambda, cli });
if (flags.json) console.log(JSON.stringify({ figures }, null, 2));
