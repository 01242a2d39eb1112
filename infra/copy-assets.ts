import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";

// The last step of building the package: what the compiler does not emit.

const declarations = ["shared", "functions", "tools"].flatMap((folder) =>
  readdirSync(folder, { recursive: true, encoding: "utf8" }).flatMap((file) =>
    file.endsWith(".d.ts") ? join(folder, file) : [],
  ),
);

for (const path of ["infra/templates", ...declarations]) cpSync(path, join("dist", path), { recursive: true });
