import { fieldsOf } from "../../shared/approval/fields.ts";
import { splitAtHidden } from "../../shared/approval/hidden-characters.ts";
import type { ApprovalPage, ApprovalView, Client } from "../../shared/client/index.ts";
import { type Json, type JsonObject, own } from "../../shared/util/json.ts";
import { suggest } from "../build/suggest.ts";
import { approvalText, unknownCallText } from "./approval-text.ts";
import { type Arguments, type Command, UsageError } from "./command.ts";
import { connect, urlFlag } from "./connect.ts";

interface Action {
  words: string[];
  /** Any other is refused, so that no change is silently left out of a decision. */
  flags: string[];
  run(client: Client, args: Arguments, ...words: string[]): Promise<{ data: object; text: string }>;
}

const shown = (approval: ApprovalView) => ({ data: approval, text: approvalText(approval) });

const actions: Record<string, Action> = {
  list: { words: [], flags: ["status", "owner"], run: list },
  show: { words: ["ID"], flags: [], run: async (client, _, id) => shown(await client.approval(id)) },
  approve: { words: ["ID"], flags: ["set", "reason"], run: accept },
  answer: { words: ["ID"], flags: ["set", "reason"], run: accept },
  deny: {
    words: ["ID"],
    flags: ["reason"],
    run: async (client, args, id) => shown(await client.decide(id, { decision: "deny", reason: args.value("reason") })),
  },
  settle: { words: ["ID", "happened|not-happened"], flags: ["note"], run: settle },
};

const actionFlags = {
  status: { value: "STATUS", help: "list: pending (default), approved, denied, expired, cancelled or all" },
  owner: { value: "OWNER", help: "list: only one owner's, such as user:ada" },
  set: { value: "NAME=VALUE", help: "approve, answer: change an editable argument, or fill in a field (repeatable)" },
  reason: { value: "TEXT", help: "approve, answer, deny: goes on record" },
  note: { value: "TEXT", help: "settle: what you found, for the model" },
};

export const command: Command = {
  usage: `approvals [${Object.entries(actions)
    .map(([name, { words }]) => [name, ...words].join(" "))
    .join(" | ")}]`,
  takesWords: true,
  flags: {
    ...urlFlag,
    ...actionFlags,
    json: { help: "Print JSON" },
    config: { value: "FILE", help: "The config file of the project whose dev server is meant" },
  },
  async run(args) {
    const [name = "list", ...words] = args.words;
    const action = own(actions, name);
    if (!action) throw new UsageError(`Unknown action "${name}". ${suggest(name, Object.keys(actions))}`);
    if (words.length !== action.words.length)
      throw new UsageError(`Usage: toolround approvals ${[name, ...action.words].join(" ")}`);
    const stray = Object.keys(actionFlags).find((flag) => args.has(flag) && !action.flags.includes(flag));
    if (stray) throw new UsageError(`"${name}" does not take --${stray}.`);

    const { data, text } = await action.run(await connect(args), args, ...words);
    console.log(args.has("json") ? toJson(data) : text);
    return 0;
  },
};

async function list(client: Client, args: Arguments) {
  const status = args.value("status") as ApprovalView["status"] | undefined;
  const data: ApprovalPage = { items: [], unknownCalls: [] };
  let cursor: string | undefined;
  do {
    const page = await client.approvals({ status, owner: args.value("owner"), cursor, limit: 100 });
    data.items.push(...page.items);
    data.unknownCalls.push(...page.unknownCalls);
    cursor = page.cursor;
  } while (cursor);
  data.items.sort((a, b) => a.requestedAt.localeCompare(b.requestedAt));
  const blocks = [...data.items.map((item) => approvalText(item)), ...data.unknownCalls.map(unknownCallText)];
  return { data, text: blocks.join("\n\n") || (status ? "There are none." : "Nothing is waiting.") };
}

async function accept(client: Client, args: Arguments, id: string) {
  const approval = await client.approval(id);
  const values = readValues(approval, args.values("set") ?? []);
  const input = approval.question?.schema ? { content: values } : { arguments: values };
  return shown(await client.decide(id, { decision: "approve", reason: args.value("reason"), ...input }));
}

/** A field that holds text takes the value as it is typed. Any other takes JSON. */
function readValues(approval: ApprovalView, pairs: string[]): JsonObject {
  const fields = fieldsOf(approval);
  const entries = pairs.map((pair): [string, Json] => {
    const [, name, text = ""] = /^([^=]+)=(.*)$/s.exec(pair) ?? [];
    if (!name) throw new UsageError("--set takes NAME=VALUE.");
    const type = fields.find((field) => field.name === name)?.schema.type;
    try {
      return [name, type === "string" ? text : JSON.parse(text)];
    } catch {
      // The server then names the type that it wants, if that is not text.
      return [name, text];
    }
  });
  return Object.fromEntries(entries);
}

async function settle(client: Client, args: Arguments, id: string, finding: string) {
  const happened = own({ happened: true, "not-happened": false }, finding);
  if (happened === undefined) throw new UsageError('Say "happened" or "not-happened".');
  await client.settle(id, { happened, note: args.value("note") });
  return { data: { id, happened }, text: `Recorded that the call ${happened ? "took" : "did not take"} effect.` };
}

/** `JSON.stringify` leaves in some characters that a terminal obeys. */
function toJson(data: object): string {
  const escaped = (run: string) =>
    run.replace(/[\s\S]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
  return splitAtHidden(JSON.stringify(data, null, 2))
    .map((piece, i) => (i % 2 === 0 ? piece : escaped(piece)))
    .join("");
}
