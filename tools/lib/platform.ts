import type { Env } from "toolround";

export const onWorkers = (): boolean => navigator.userAgent === "Cloudflare-Workers";

export function setting(env: Env, name: string): string | undefined {
  const value = env[name];
  return (typeof value === "string" && value.trim()) || undefined;
}
