import { type Env, variable } from "toolround";
import { getJson } from "./get-json.ts";

const TYPE_NUMBERS = { A: 1, NS: 2, CNAME: 5, PTR: 12, MX: 15, TXT: 16, AAAA: 28 };
const NO_ERROR = 0;
const NO_SUCH_NAME = 3;

export type RecordType = keyof typeof TYPE_NUMBERS;

interface Reply {
  Status: number;
  Answer?: { type: number; TTL: number; data: string }[];
}

/** Asks a resolver that speaks DNS over HTTPS in JSON, as Cloudflare's and Google's do. */
export async function lookUp(name: string, type: RecordType, { env, signal }: { env: Env; signal: AbortSignal }) {
  const resolver = variable(env, "DNS_OVER_HTTPS_URL") ?? "https://cloudflare-dns.com/dns-query";
  const { Status, Answer = [] } = await getJson<Reply>(
    resolver,
    { name, type },
    { headers: { accept: "application/dns-json" }, signal },
  );
  if (Status !== NO_ERROR && Status !== NO_SUCH_NAME)
    throw new Error(`The look-up of ${name} failed with DNS status ${Status}.`);
  // The answer also lists the aliases that led to the records.
  return { exists: Status === NO_ERROR, answers: Answer.filter((answer) => answer.type === TYPE_NUMBERS[type]) };
}
