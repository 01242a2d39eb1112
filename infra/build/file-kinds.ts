import { extname } from "node:path";

export const scriptFile = /\.([cm]?[jt]s|[jt]sx)$/;

/** Imported as a `WebAssembly.Module` and as an `ArrayBuffer`. */
export const binaryFile = /\.(wasm|bin)$/;

export const textExtensions = [".txt", ".md", ".html", ".css", ".sql"];

export const isImportable = (path: string): boolean =>
  scriptFile.test(path) || binaryFile.test(path) || [".json", ...textExtensions].includes(extname(path));
