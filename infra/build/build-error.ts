/** Mistakes in the user's project. The message is all that they need to see. */
export class BuildError extends Error {
  override readonly name = "BuildError";
}

const problemsShown = 20;

export function summarize(problems: string[]): string {
  const hidden = problems.length - problemsShown;
  return [...problems.slice(0, problemsShown), ...(hidden > 0 ? [`and ${hidden} more.`] : [])].join("\n");
}

/** Stops the build with all the problems at once, if there are any. */
export function failOn(problems: string[]): void {
  if (problems.length > 0) throw new BuildError(summarize(problems));
}
