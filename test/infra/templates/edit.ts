import { readFileSync } from "node:fs";
import { expect } from "vitest";

/** Changes a file as its user would. It fails if the text is gone, so that no test reaches a real service. */
export function edit(project, path, before, after) {
  const text = readFileSync(project.path(path), "utf8");
  expect(text).toContain(before);
  project.write({ [path]: text.replace(before, after) });
}
