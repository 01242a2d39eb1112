import { hash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { extname } from "node:path";
import type { Plugin } from "rolldown";
import { binaryFile } from "../file-kinds.ts";

/** Puts each `.wasm` and `.bin` beside the Worker. Rolldown's own `copy` fails in a folder with `#` in its name. */
export const binaryModules: Plugin = {
  name: "binary-modules",
  load: {
    filter: { id: binaryFile },
    async handler(file) {
      const source = await readFile(file);
      const fileName = `part-${hash("sha256", source).slice(0, 16)}${extname(file)}`;
      this.emitFile({ type: "asset", fileName, source });
      return { code: `export { default } from "./${fileName}";`, moduleType: "js" };
    },
  },
  resolveId: { filter: { id: /^\.\/part-[\da-f]{16}\.(wasm|bin)$/ }, handler: (id) => ({ id, external: true }) },
};
