import { spawnSync } from "node:child_process";
import { existsSync, globSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { defaultLimits } from "../shared/config/limits.ts";
import { checkout } from "./support/project.ts";

const pages = globSync(["*.md", "docs/*.md"], { cwd: checkout });
const read = (page) => readFileSync(join(checkout, page), "utf8");
const prose = (page) => read(page).replace(/```.*?```/gs, "");

it("has examples that type-check", () => {
  // Inside the checkout, so that imports resolve.
  mkdirSync(join(checkout, ".toolround"), { recursive: true });
  const folder = mkdtempSync(join(checkout, ".toolround", "docs-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const examples = pages.flatMap((page) =>
    [...read(page).matchAll(/^```(tsx?)\n(.*?)^```/gms)].map(([, type, code], i) => [
      `${basename(page)}-${i + 1}.${type}`,
      code,
    ]),
  );
  for (const [name, code] of examples) writeFileSync(join(folder, name), code);
  const config = {
    extends: "../../tsconfig.json",
    compilerOptions: { declaration: false },
    include: [".", "../../shared/**/*.d.ts", "../../tools/**/*.d.ts"],
  };
  writeFileSync(join(folder, "tsconfig.json"), JSON.stringify(config));

  const { stdout, status } = spawnSync(join(checkout, "node_modules/.bin/tsc"), ["-p", folder], { encoding: "utf8" });
  expect({ stdout, status }).toEqual({ stdout: "", status: 0 });
  expect(examples.length).toBeGreaterThan(20);
});

it("has links that lead to a page and a heading", () => {
  const anchorsOf = (page) =>
    [...prose(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const broken = pages.flatMap((page) =>
    [...prose(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].flatMap(([link, path, anchor]) => {
      const target = path ? join(dirname(page), path) : page;
      return existsSync(join(checkout, target)) && (!anchor || anchorsOf(target).includes(anchor))
        ? []
        : `${page} ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});

it("lists every page in the README, and every limit in one table", () => {
  expect(pages.filter((page) => page.startsWith("docs/") && !read("README.md").includes(`(${page})`))).toEqual([]);
  expect(Object.keys(defaultLimits).filter((name) => !read("docs/configuration.md").includes(`| \`${name}\``))).toEqual(
    [],
  );
});
