import type { Flags } from "../command.ts";
import { projectFlags } from "../project-flags.ts";

export const ownFlags: Flags = {
  url: { value: "URL", help: "Talk to a deployment or a dev server, whose key is in TOOLROUND_API_KEY" },
  agent: { value: "NAME", help: "One of the config's agents" },
  user: { value: "ID", help: "Act as this end user, and not as the operator" },
};

export const terminalFlags: Flags = { ...ownFlags, ...projectFlags };
