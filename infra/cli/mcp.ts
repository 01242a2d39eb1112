import { revealHidden } from "../../shared/approval/hidden-characters.ts";
import { messageOf } from "../../shared/util/errors.ts";
import { loadConfig } from "../build/load-config.ts";
import { suggest } from "../build/suggest.ts";
import { difference } from "../mcp/difference.ts";
import { fetchPin } from "../mcp/fetch-pin.ts";
import { surroundingsOf } from "../mcp/load.ts";
import { lockName, type Pin, readPins, savePins } from "../mcp/lock-file.ts";
import { serversOf } from "../mcp/servers.ts";
import { type Command, UsageError } from "./command.ts";
import { projectInput } from "./open-project.ts";
import { warn } from "./output.ts";
import { projectFlags } from "./project-flags.ts";

export const command: Command = {
  usage: "mcp refresh [SERVER…]",
  takesWords: true,
  flags: { check: { help: "Write nothing, and exit with 1 if a server differs from its pin" }, ...projectFlags },
  async run(args) {
    const [action, ...names] = args.words;
    if (action !== "refresh") throw new UsageError("Use: toolround mcp refresh [SERVER…] [--check]");
    const input = await projectInput(args);
    const all = serversOf(input, await loadConfig(input));
    const known = all.map(({ name }) => name);
    if (all.length === 0) throw new UsageError("There is no MCP server. Add `mcpServers` to the config, or use --mcp.");
    const unknown = names.find((name) => !known.includes(name));
    if (unknown) throw new UsageError(`There is no MCP server "${unknown}". ${suggest(unknown, known)}`);

    const chosen = all.filter(({ name }) => names.length === 0 || names.includes(name));
    const pins = readPins(input);
    const answers = await Promise.allSettled(chosen.map(({ config }) => fetchPin(config, surroundingsOf(input))));
    const changed = new Map<string, Pin>();
    for (const [i, answer] of answers.entries()) {
      const name = chosen[i]?.name ?? "";
      if (answer.status === "rejected") {
        warn(`The tools of "${name}" could not be listed: ${messageOf(answer.reason)}`);
        continue;
      }
      const lines = difference(pins.get(name), answer.value);
      if (lines.length === 0 && pins.get(name)?.fingerprint === answer.value.fingerprint) lines.push("No change.");
      else changed.set(name, answer.value);
      console.log([name, ...lines.map((line) => `  ${line}`)].map(revealHidden).join("\n"));
    }

    const isChecking = args.has("check");
    if (!isChecking) savePins(input, changed);
    if (changed.size > 0) console.log(`\n${isChecking ? `${lockName} is out of date.` : `Updated ${lockName}.`}`);
    return answers.some(({ status }) => status === "rejected") || (isChecking && changed.size > 0) ? 1 : 0;
  },
};
