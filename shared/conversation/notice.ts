import type { TextPart } from "./content.ts";

// The runtime speaks to the model inside a tag that is taken out of everyone else's text.

const lookalike = /<(?=[\s/\p{Cf}]{0,16}toolround)/giu;

/** Makes text from a user, a tool or a file unable to pass for a notice. */
export const defuse = (text: string): string => text.replace(lookalike, "&lt;");

export const notice = (text: string): TextPart => ({
  type: "text",
  text: `<toolround>\n${defuse(text)}\n</toolround>`,
});
