import type { Entry, ReplyPart } from "../../conversation/content.ts";
import { defuse } from "../../conversation/notice.ts";
import { filesIn } from "../../conversation/prompt.ts";
import { own } from "../../util/json.ts";
import { oncePerObject } from "../../util/once-per-object.ts";
import { type ResultPart, saysSomething, splitResult } from "../claude/results.ts";
import { itemsJson, type JsonText } from "../common/json-text.ts";
import {
  citableSources,
  fileAsText,
  isBlank,
  isTextFile,
  legalName,
  nothing,
  sourcesAsJson,
  wireId,
} from "../common/parts.ts";
import { base64Slot } from "../common/slots.ts";
import { documentFormats, type Family } from "./traits.ts";

// Blocks are in their wire form, where bytes are base64, so the SDK's types do not describe them.

const filler = JSON.stringify({ text: nothing });

/** Document names must be unique in a request, so an entry that holds a file is rendered again each time. */
interface Rendering {
  family: Family;
  documents: number;
}

const keptFor = (family: Family) => oncePerObject((entry: Entry) => blocksJson(entry, { family, documents: 0 }));

const kept = { claude: keptFor("claude"), nova: keptFor("nova"), other: keptFor("other") };

/** `suffix` adds blocks to an entry. */
export function messagesJson(entries: readonly Entry[], family: Family, suffix: (index: number) => string): JsonText {
  const rendering = { family, documents: 0 };
  const messages = entries.map((entry, i) => [
    opening(entry, entries[i - 1], family),
    filesIn(entry).length > 0 ? blocksJson(entry, rendering) : kept[family](entry),
    suffix(i),
  ]);
  return ["[", messages, "]}]"];
}

const userMessage = '{"role":"user","content":[';
const assistantMessage = '{"role":"assistant","content":[';

const messageFor = ({ role }: Entry) => (role === "assistant" ? assistantMessage : userMessage);

/** Roles must alternate, so entries that follow one another share a message. It is left open for the next. */
function opening(entry: Entry, before: Entry | undefined, family: Family): JsonText {
  const message = messageFor(entry);
  if (!before) return message;
  // Llama and Mistral refuse a message that holds both results and words.
  if (family === "other" && entry.role === "user" && before.role === "results")
    return ["]},", assistantMessage, filler, "]},", message];
  return messageFor(before) === message ? "," : ["]},", message];
}

const blocksJson = (entry: Entry, rendering: Rendering) => itemsJson(blocksOf(entry, rendering)) || filler;

function blocksOf(entry: Entry, rendering: Rendering): object[] {
  const render = (parts: ResultPart[]) => parts.flatMap((part) => inputBlocks(part, rendering));
  if (entry.role === "user") return render(entry.parts.filter(saysSomething));
  if (entry.role === "assistant") {
    const blocks = entry.parts.flatMap(replyBlock);
    return "reasoningContent" in (blocks.at(-1) ?? {}) ? [...blocks, { text: nothing }] : blocks;
  }
  if (entry.role === "tools")
    throw new Error("Bedrock cannot change tools mid-conversation. Unset addsTools and removesTools.");

  const following: object[] = [];
  const results = entry.results.map(({ call, result }): object => {
    const { inside, after } =
      rendering.family === "claude" ? splitResult(result) : { inside: result.parts.filter(saysSomething), after: [] };
    const content = inside.length > 0 ? render(inside) : [{ text: nothing }];
    following.push(...render(after));
    const toolUseId = wireId(call);
    if (!result.isError) return { toolResult: { toolUseId, content } };
    if (rendering.family === "other") return { toolResult: { toolUseId, content: [{ text: "Error:" }, ...content] } };
    return { toolResult: { toolUseId, content, status: "error" } };
  });
  return results.concat(following);
}

function inputBlocks(part: ResultPart, rendering: Rendering): object[] {
  if (part.type === "text") return [{ text: part.text }];
  if (part.type === "sources") {
    if (rendering.family !== "claude") return [{ text: sourcesAsJson(part) }];
    return citableSources(part).map(({ source, title, text }) => ({
      searchResult: { source, title, content: [{ text }], citations: { enabled: true } },
    }));
  }
  if (isTextFile(part)) return [{ text: fileAsText(part) }];
  const source = { bytes: base64Slot(part) };
  const [kind, format] = part.mediaType.split("/");
  if (kind === "image" || kind === "video") return [{ [kind]: { format, source } }];
  // Few characters are legal in a name, and a document needs text beside it: so the real name goes there.
  const name = `Document ${++rendering.documents}`;
  return [
    { document: { format: own(documentFormats, part.mediaType) ?? format, name, source } },
    { text: `${name} is the file ${defuse(JSON.stringify(part.name))}.` },
  ];
}

/** `native` holds a thought's signature, or the whole of a redacted one. */
function replyBlock(part: ReplyPart): object[] {
  if (part.type === "call") {
    return [{ toolUse: { toolUseId: wireId(part), name: legalName(part.name), input: part.arguments } }];
  }
  if (part.type === "text") return isBlank(part.text) ? [] : [{ text: part.text }];
  const { text, native } = part;
  if (!native) return [];
  return [{ reasoningContent: typeof native === "string" ? { reasoningText: { text, signature: native } } : native }];
}
