import { createHash } from "node:crypto";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { build } from "rolldown";
import { packageModule } from "./paths.ts";

let page: ReturnType<typeof buildPage> | undefined;

/** Writes the console into the folder as data, and gives the code of the `App`'s member that loads it. */
export async function writeConsole(folder: string): Promise<string> {
  page ??= buildPage();
  const { html, scriptHash } = await page;
  await writeFile(join(folder, "console.bin"), html);
  return `async () => ({ html: (await import("./console.bin")).default, scriptHash: "${scriptHash}" })`;
}

/** One document holds everything, so it works under any path. */
async function buildPage() {
  const { output } = await build({
    input: packageModule("functions/pages/console/browser/main"),
    tsconfig: false,
    transform: { jsx: { importSource: "preact" }, target: "es2024" },
    output: { minify: true, comments: false },
    write: false,
    logLevel: "silent",
  });
  // The end of a script, or the start of a comment, would change how HTML reads it.
  const script = output[0].code.replace(/<(?=!--|\/script)/gi, "\\x3C");
  const html = `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1, interactive-widget=resizes-content">
    <meta name="color-scheme" content="light dark">
    <title>Toolround</title>
    <link rel="icon" href="data:image/svg+xml,${encodeURIComponent(icon)}">
    <script type="module">${script}</script>
  </head>
  <body><noscript>The console needs JavaScript.</noscript></body>
</html>`;
  return { html, scriptHash: createHash("sha256").update(script).digest("base64") };
}

const icon = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"><circle cx="8" cy="8" r="5.5" fill="none" stroke="#6670ee" stroke-width="4"/></svg>`;
