import { styleText } from "node:util";
import wrap from "wrap-ansi";
import { isRecord, type JsonSchema } from "../../shared/util/json.ts";
import { resolved } from "../../shared/util/json-schema.ts";
import type { Command } from "./command.ts";
import { openProject } from "./open-project.ts";
import { printable } from "./output.ts";
import { projectFlags } from "./project-flags.ts";

interface Listed {
  name: string;
  description: string;
  parameters: JsonSchema;
  source: string;
  examples?: string[];
  /** What it must have to be offered. */
  needs?: string;
}

export const command: Command = {
  usage: "--list-tools",
  flags: {
    json: { help: "Print [{ name, description, parameters, source }]" },
    "mcp-list": { help: "Only the tools of MCP servers, by server" },
    ...projectFlags,
  },
  async run(args) {
    const project = await openProject(args);
    const fromServers = new Set(project.mcp?.tools.map(({ name }) => name));
    const tools = project.tools
      .filter(({ name, permitted }) => permitted && (!args.has("mcp-list") || fromServers.has(name)))
      .map(({ entry: { name, description, schema, source }, tool: { examples, needs } }) => {
        return { name, description, parameters: JSON.parse(schema), source, examples, needs };
      });
    const groups = [...Map.groupBy(tools, ({ source }) => source)].sort(([a], [b]) => a.localeCompare(b));
    if (args.has("json")) console.log(JSON.stringify(tools, null, 2));
    else if (tools.length === 0) console.log("No tools.");
    else console.log(groups.map(process.stdout.isTTY ? asText : asMarkdown).join("\n\n"));
    return 0;
  },
};

function asText([source, tools]: [string, Listed[]]): string {
  const paragraph = (text: string, indent: number) =>
    wrap(printable(text), Math.max((process.stdout.columns || 80) - indent, 20), { hard: true }).replace(
      /^/gm,
      " ".repeat(indent),
    );
  const lines = tools.flatMap((tool) => [
    styleText("bold", paragraph(tool.name, 2)),
    paragraph(summaryOf(tool), 4),
    ...fieldsOf(tool).map(({ name, detail }) => paragraph(`${name} ${detail}`, 8).slice(2)),
  ]);
  return [styleText("dim", paragraph(source, 0)), ...lines].join("\n");
}

function asMarkdown([source, tools]: [string, Listed[]]): string {
  const blocks = tools.flatMap((tool) => [
    `### ${tool.name}`,
    summaryOf(tool),
    fieldsOf(tool)
      .map(({ name, detail }) => `- \`${name}\` ${detail}`)
      .join("\n") || [],
  ]);
  return printable([`## ${source}`, ...blocks.flat()].join("\n\n"));
}

const summaryOf = ({ description, needs }: Listed) => description.trim() + (needs ? ` Needs ${needs}.` : "");

function fieldsOf({ parameters: root }: Listed) {
  const { properties, required } = resolved(root, root);
  return Object.entries(isRecord(properties) ? properties : {}).map(([name, field]) => {
    const optional = Array.isArray(required) && required.includes(name) ? "" : ", optional";
    const { description } = resolved(field, root);
    const remark = description ? `: ${String(description).replace(/\s+/g, " ")}` : "";
    return { name, detail: `(${typeOf(field, root)}${optional})${remark}` };
  });
}

/** A type that refers to itself is spelt out only this far. */
const deepest = 4;

function typeOf(written: unknown, root: JsonSchema, depth = 0): string {
  const schema = depth < deepest ? resolved(written, root) : {};
  const inner = (part: unknown) => typeOf(part, root, depth + 1);
  const choices = "const" in schema ? [schema.const] : schema.enum;
  if (Array.isArray(choices)) return choices.map((choice) => JSON.stringify(choice)).join(" | ");
  const branches = schema.anyOf ?? schema.oneOf;
  if (Array.isArray(branches)) return [...new Set(branches.map(inner))].join(" | ");
  if (schema.type === "array") return `array of ${inner(schema.items)}`;
  return [schema.type ?? "any"].flat().join(" | ");
}
