import type { ToolPolicy } from "../config/config.ts";

/** Splits comma lists, so that `["a,b", "c"]` is three terms. */
export const termsOf = (list: readonly string[]): string[] =>
  list.flatMap((item) => item.split(",")).flatMap((term) => term.trim().toLowerCase() || []);

/** A term is a part of the name in any case, or with `=` before it the whole name. */
const matchesTerm = (name: string, term: string): boolean =>
  term.startsWith("=") ? name.toLowerCase() === term.slice(1).trim() : name.toLowerCase().includes(term);

/** The test of whether a name passes every one of the lists. */
export function permittedBy(...policies: (ToolPolicy | undefined)[]): (name: string) => boolean {
  const allowed = policies.flatMap((policy) => (policy?.allowed ? [termsOf(policy.allowed)] : []));
  const rejected = policies.flatMap((policy) => termsOf(policy?.rejected ?? []));
  return (name) =>
    allowed.every((terms) => terms.some((term) => matchesTerm(name, term))) &&
    !rejected.some((term) => matchesTerm(name, term));
}

/** The terms that match none of the names, which are usually typing mistakes. */
export function unmatchedTerms(policy: ToolPolicy | undefined, names: readonly string[]): string[] {
  const terms = termsOf([...(policy?.allowed ?? []), ...(policy?.rejected ?? [])]);
  return terms.filter((term) => !names.some((name) => matchesTerm(name, term)));
}
