import type { SourcesPart } from "../conversation/content.ts";

// The special values that `execute` may return. Their brands are global, so that they survive two copies of the package.

export const attachmentBrand = Symbol.for("toolround.attachment");
const sourcesBrand = Symbol.for("toolround.sources");

export interface FileContent {
  name: string;
  mediaType: string;
  bytes: Uint8Array;
}

/** It carries its own reader, so a bundle whose tools attach nothing holds none. */
export interface Attachment {
  [attachmentBrand](maxBytes: number, signal: AbortSignal): Promise<FileContent>;
}

export interface SearchResults {
  [sourcesBrand]: true;
  sources: SourcesPart["sources"];
}

/**
 * Passages that the model can cite. `source` is a URL or any other identifier.
 *
 * @example
 * execute: () => searchResults([{ source: "https://example.com/returns", title: "Returns", text: "Within 30 days." }])
 */
export const searchResults = (sources: SourcesPart["sources"]): SearchResults => ({ [sourcesBrand]: true, sources });

export const isAttachment = (value: unknown): value is Attachment =>
  typeof value === "object" && value !== null && attachmentBrand in value;

export const isSearchResults = (value: unknown): value is SearchResults =>
  typeof value === "object" && value !== null && sourcesBrand in value;
