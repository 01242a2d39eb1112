import { hash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { extname } from "node:path";
import type { Plugin } from "rolldown";
import type { BuildContext } from "../bundle.ts";

/** Puts each `.wasm` and `.bin` beside the Worker. Rolldown's own `copy` fails in a folder with `#` in its name. */
export const binaryModules = ({ onInput }: BuildContext): Plugin => ({
  name: "binary-modules",
  resolveId: {
    filter: { id: /\.(wasm|bin)$/ },
    async handler(name, importer, { kind }) {
      const file = (await this.resolve(name, importer, { kind }))?.id;
      if (!file) return null;
      onInput?.(file);
      const source = await readFile(file);
      const fileName = `part-${hash("sha256", source).slice(0, 16)}${extname(name)}`;
      this.emitFile({ type: "asset", fileName, source });
      return { id: `./${fileName}`, external: true, moduleSideEffects: false };
    },
  },
});
