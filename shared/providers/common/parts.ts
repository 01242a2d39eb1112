import type { CallPart, FilePart, SourcesPart } from "../../conversation/content.ts";
import { defuse } from "../../conversation/notice.ts";
import { textSlot } from "./slots.ts";

/** Models invent names such as `functions.look up`, which every API refuses when they come back in the history. */
export const legalName = (name: string): string =>
  name
    .replace(/[^\w-]/g, "_")
    .replace(/^(?![A-Za-z_])/, "_")
    .slice(0, 64);

/** The id under which a provider knows a call and its result. */
export const wireId = (call: CallPart): string => call.providerId ?? call.id;

export const isBlank = (text: string): boolean => !/\S/.test(text);

/** For APIs that refuse a message or a result with nothing in it. */
export const nothing = "(empty)";

export const isTextFile = ({ mediaType }: FilePart): boolean =>
  /^text\/|^application\/(.+\+)?(json|x-ndjson|xml|yaml|toml|javascript|sql)$/.test(mediaType);

/** A file is never shortened, so the largest text file is one that leaves about half of the window free. */
export const textWithin = (contextWindow: number) => ({ "text/*": contextWindow * 2 });

/** A text file under its name, to be sent as plain text. It holds a slot, which `requestBody` fills. */
export const fileAsText = (file: FilePart): string =>
  `<file name=${defuse(JSON.stringify(file.name))}>\n${textSlot(file)}\n</file>`;

/** For APIs that have no citable block. */
export const sourcesAsJson = ({ sources }: SourcesPart): string => defuse(JSON.stringify(sources));

/** For citable blocks, whose every field must say something. */
export function citableSources({ sources }: SourcesPart): SourcesPart["sources"] {
  const filled = (text: string) => (isBlank(text) ? nothing : defuse(text));
  return sources.map(({ source, title, text }) => ({
    source: filled(source),
    title: filled(title),
    text: filled(text),
  }));
}
