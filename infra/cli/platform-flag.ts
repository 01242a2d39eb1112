import { type Arguments, type Flags, UsageError } from "./command.ts";

export const platformFlag: Flags = { platform: { value: "NAME", help: "cloudflare (the default) or aws" } };

export function platformOf(args: Arguments): "cloudflare" | "aws" {
  const name = args.value("platform")?.toLowerCase() ?? "cloudflare";
  if (name === "cloudflare" || name === "aws") return name;
  throw new UsageError("--platform must be cloudflare or aws.");
}
