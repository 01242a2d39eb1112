import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";

// `npm run bench -- NAME [--json]` runs NAME/main.ts, which reads its own flags from `process.argv`.
const names = readdirSync(import.meta.dirname).filter((name) => existsSync(join(import.meta.dirname, name, "main.ts")));
const name = process.argv[2];

if (names.includes(name)) await import(`./${name}/main.ts`);
else {
  console.error(`Usage: npm run bench -- ${names.join("|")} [--json]`);
  process.exitCode = 2;
}
