import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { settingVariables } from "../../shared/config/environment.ts";
import { BuildError, failOn } from "../build/build-error.ts";
import { bundleWorker, workerFile } from "../build/cloudflare/worker.ts";
import { wranglerConfigOf } from "../build/cloudflare/wrangler-config.ts";
import type { Location } from "../build/location.ts";
import { writeFiles } from "../build/write-files.ts";
import { emailSenders } from "./deploy-needs.ts";
import { findProgram, type Target } from "./deploy-target.ts";

export function cloudflareTarget(location: Location): Target {
  const config = wranglerConfigOf(location);
  if (!config) throw new BuildError("The project has no wrangler.toml. `toolround init` writes one.");
  const wrangler = findProgram(location, "wrangler", "wrangler");
  // Wrangler runs `toolround build` as its custom build, which would undo the flags that this build was given.
  const env = { ...process.env, TOOLROUND_BUILT: "true" };

  async function readConfig() {
    const { unstable_readConfig } = await import("wrangler");
    return unstable_readConfig({ config, env: process.env.CLOUDFLARE_ENV }, { hideWarnings: true });
  }

  return {
    plainVariables: async () => (await readConfig()).vars,

    async storedSecrets() {
      const listing = wrangler(["secret", "list", "--format", "json", "--config", config], { stdio: "pipe" });
      if (listing.status !== 0 && /Worker ".*".* not found/.test(listing.stderr)) return {};
      if (listing.status !== 0) throw new BuildError(`Wrangler could not list the secrets.\n${listing.stderr.trim()}`);
      // Wrangler may print a notice before the list.
      const secrets: { name: string }[] = JSON.parse(listing.stdout.slice(listing.stdout.search(/^\[/m)));
      const names = secrets.map(({ name }) => name);
      refuseSettings(names, "Remove it with `wrangler secret delete`, and put");
      return Object.fromEntries(names.map((name) => [name, "hidden"]));
    },

    async ship(project, { secrets, dryRun }) {
      refuseSettings(Object.keys(secrets), "Put");
      const mailers: { name: string }[] = (await readConfig()).send_email;
      if (emailSenders(project.settings).length > 0 && !mailers.some(({ name }) => name === "EMAIL"))
        throw new BuildError('A notifier sends e-mail. Add [[send_email]] with name = "EMAIL" to wrangler.toml.');
      const folder = join(location.root, ".toolround");
      await writeFiles(dirname(workerFile(folder)), await bundleWorker(project, folder, { local: false }));
      const deploy = ["deploy", workerFile(folder), "--config", config];
      if (dryRun) return wrangler([...deploy, "--dry-run"], { env }).status ?? 1;
      if (Object.keys(secrets).length === 0) return wrangler(deploy, { env }).status ?? 1;
      // As JSON, because wrangler would expand each `$` in a file of NAME=value lines.
      const file = join(await mkdtemp(join(tmpdir(), "toolround-")), "secrets.json");
      // Ctrl-C ends wrangler, and this process still removes the file.
      process.once("SIGINT", () => {});
      try {
        await writeFile(file, JSON.stringify(secrets), { mode: 0o600 });
        return wrangler([...deploy, "--secrets-file", file], { env }).status ?? 1;
      } finally {
        await rm(dirname(file), { recursive: true });
      }
    },
  };
}

/** Cloudflare never shows a secret again, so a later build would not know which provider or tools the setting needs. */
function refuseSettings(names: string[], advice: string): void {
  const settings = names.filter((name) => settingVariables.has(name));
  failOn(
    settings.map((name) => `${name} is a setting, not a secret. ${advice} it in the config or in wrangler's [vars].`),
  );
}
