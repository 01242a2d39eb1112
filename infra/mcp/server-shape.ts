import * as z from "zod";
import type { McpServerConfig } from "../../shared/mcp/config.ts";
import { duration, flag, shapeOf, text, texts, webUrl } from "../build/shapes.ts";

const byName = z.record(z.string(), z.string());

export const serverFields = {
  url: z.union([webUrl, z.string().includes("${")]),
  headers: byName,
  tokenEnv: z.string().regex(/^[A-Z_][A-Z\d_]*$/, "Expected the name of a variable, such as DOCS_TOKEN"),
  command: text,
  args: z.array(z.string()),
  env: byName,
  cwd: text,
  timeout: duration,
  prefix: z.string(),
  only: texts,
  except: texts,
  requiresApproval: z.union([flag, texts]),
};

export const serverShape = shapeOf<McpServerConfig>(serverFields)
  .partial()
  .refine(({ url, command }) => (url === undefined) !== (command === undefined), 'Give either "url" or "command"');
