import type { ModelRequest } from "../provider.ts";

/** The word for the agent's reasoning effort, among those that the model's `efforts` quirk lists, weakest first. */
export function effortOf({ traits, options: { reasoning } }: ModelRequest): string | undefined {
  const efforts = traits.quirks?.efforts;
  if (!reasoning || !efforts || efforts === true) return undefined;
  const known = efforts.split(" ");
  if (reasoning === "max") return known.at(-1);
  return known.includes(reasoning) ? reasoning : known[0];
}

export const mayCall = ({ tools, toolChoice }: ModelRequest): boolean => tools.length > 0 && toolChoice !== "none";

export const mustCall = (request: ModelRequest): boolean => mayCall(request) && request.toolChoice !== "auto";
