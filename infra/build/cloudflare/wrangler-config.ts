import { readFileSync } from "node:fs";
import type { Env } from "../../../shared/runtime/identity.ts";
import { findInProject, type Location } from "../location.ts";

export const wranglerConfigOf = (location: Location): string | undefined =>
  findInProject(location, "wrangler.json", "wrangler.jsonc", "wrangler.toml");

/** The `vars` of the project's wrangler config, if they hold a setting. Wrangler is slow to load, so it looks first. */
export async function wranglerSettings(location: Location): Promise<Env> {
  const config = wranglerConfigOf(location);
  if (!config || !/^[^#\n]*TOOLROUND_/m.test(readFileSync(config, "utf8"))) return {};
  const { unstable_readConfig } = await import("wrangler");
  return unstable_readConfig({ config, env: process.env.CLOUDFLARE_ENV }, { hideWarnings: true }).vars;
}
