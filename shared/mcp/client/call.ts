import {
  type CallToolResult,
  type Client,
  type InputRequiredResult,
  isInputRequiredResult,
  type PriorDiscovery,
  SUPPORTED_PROTOCOL_VERSIONS,
  type Tool,
  UrlElicitationRequiredError,
} from "@modelcontextprotocol/client";
import type { ToolContext } from "../../tool/context.ts";
import { OutcomeUnknownError } from "../../tool/outcome-unknown.ts";
import { question } from "../../tool/question.ts";
import { toMilliseconds } from "../../util/duration.ts";
import type { Json, JsonObject } from "../../util/json.ts";
import { createClient, hangUp, httpTransport, knock } from "./connection.ts";
import { type Endpoint, endpointOf, localAddress } from "./endpoint.ts";
import { isInDoubt, reasonOf } from "./failure.ts";
import { type Asking, toElicitResult, toQuestion, withAnswer } from "./questions.ts";
import { toReturned } from "./result.ts";
import type { Link } from "./tool.ts";

interface RemoteCall {
  link: Link;
  parameters: Tool["inputSchema"];
  args: JsonObject;
}

type Context = ToolContext<unknown>;

/** The round times the call, and stops its clock while a person answers. */
const never = 2 ** 31 - 1;
const greetingTime = 15_000;
/** Between repeats of a call whose server asks for nothing but to be called again. */
const pauses = { first: 50, longest: 2000 };

/** Runs one step of a call: to its result, or to the next question for a person. */
export async function callTool(call: RemoteCall, context: Context): Promise<unknown> {
  const { answer } = context;
  let asking: Asking = answer ? withAnswer(answer) : { open: [] };
  if (answer && !asking.inputResponses && answer.action !== "accept")
    return { error: "The server needs a person to visit a page first, and they did not." };

  for (let pause = pauses.first; ; pause = Math.min(pause * 2, pauses.longest)) {
    const [next] = asking.open;
    if (next) return question({ ...next[1], state: asking as unknown as Json });
    const reply = await exchange(call, asking, context);
    if ("returned" in reply) return reply.returned;
    asking = reply;
    if (asking.open.length === 0) await new Promise((resolve) => setTimeout(resolve, pause));
    context.signal.throwIfAborted();
  }
}

async function exchange(
  { link, parameters, args }: RemoteCall,
  { inputResponses = {}, requestState }: Asking,
  context: Context,
): Promise<{ returned: unknown } | Asking> {
  const { client, endpoint } = await connect(link, context);
  const params = {
    name: link.tool,
    arguments: args,
    ...(Object.keys(inputResponses).length > 0 && { inputResponses }),
    ...(requestState !== undefined && { requestState }),
  };
  let result: CallToolResult | InputRequiredResult;
  try {
    result = await client.callTool(params, {
      toolDefinition: { name: link.tool, inputSchema: parameters },
      allowInputRequired: true,
      signal: context.signal,
      timeout: never,
      onprogress: ({ progress, total, message }) => context.progress({ progress, total, message } as JsonObject),
    });
  } catch (error) {
    if (error instanceof UrlElicitationRequiredError && error.elicitations.length > 0)
      return { open: error.elicitations.map((page) => [page.elicitationId, toQuestion(page)]) };
    const reason = reasonOf(error, endpoint);
    if (isInDoubt(error)) throw new OutcomeUnknownError(`the MCP server "${link.server}": ${reason}`);
    throw new Error(`The call to the MCP server "${link.server}" failed: ${reason}`);
  } finally {
    await hangUp(client);
  }
  return isInputRequiredResult(result) ? askingFor(result) : { returned: toReturned(result, endpoint) };
}

function askingFor({ inputRequests = {}, requestState }: InputRequiredResult): Asking {
  const open = Object.entries(inputRequests).map(([key, request]): Asking["open"][number] => {
    if (request.method === "elicitation/create") return [key, toQuestion(request.params)];
    throw new Error(`The MCP server asks for ${request.method}, which this client does not offer.`);
  });
  return { open, inputResponses: {}, requestState };
}

/** With the pinned revision, a deployment does not contact a modern server here, and only greets an older one. */
async function connect(link: Link, { env, signal, ask }: Context): Promise<{ client: Client; endpoint: Endpoint }> {
  const prior: PriorDiscovery = SUPPORTED_PROTOCOL_VERSIONS.includes(link.protocolVersion)
    ? { kind: "legacy" }
    : { kind: "modern", discover: { supportedVersions: [link.protocolVersion], capabilities: { tools: {} } } };
  // Giving up before the call's own timeout leaves no doubt that nothing was sent.
  const timeout = Math.min(greetingTime, toMilliseconds(link.timeout ?? never) * 0.8);
  const client = createClient();
  client.setRequestHandler("elicitation/create", async ({ params }) => {
    const asked = toQuestion(params);
    return toElicitResult(await ask(asked), asked);
  });
  let endpoint: Endpoint | undefined;
  try {
    endpoint = endpointOf(link.address ?? localAddress(link.server, env), env);
    if (link.isLocalBuild && prior.kind === "modern") await knock(endpoint, signal, timeout);
    await client.connect(httpTransport(endpoint), { prior, signal, timeout });
    return { client, endpoint };
  } catch (error) {
    throw new Error(`The MCP server "${link.server}" cannot be reached, so nothing ran: ${reasonOf(error, endpoint)}`);
  }
}
