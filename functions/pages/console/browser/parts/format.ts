import { revealHidden } from "../../../../../shared/approval/hidden-characters.ts";
import type { Usage } from "../../../../../shared/conversation/content.ts";

/** Prose needs some hidden characters, but not the two that make text read backwards. */
export const revealOverrides = (text: string): string => text.replace(/[\u202d\u202e]/g, revealHidden);

export const count = (amount: number, noun: string): string =>
  `${amount.toLocaleString("en")} ${noun}${amount === 1 ? "" : "s"}`;

export function describeUsage({ input, output, cacheRead, cacheWrite }: Usage): string {
  const cached = cacheRead > 0 ? ` (${cacheRead.toLocaleString("en")} cached)` : "";
  return `${count(input + cacheRead + cacheWrite, "token")} in${cached}, ${output.toLocaleString("en")} out`;
}

export function describeSize(bytes: number): string {
  if (bytes < 1000) return count(bytes, "byte");
  return bytes < 1e6 ? `${Math.round(bytes / 1000)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

const relative = new Intl.RelativeTimeFormat("en");

/** "3 minutes ago", or "in 7 days". */
export function fromNow(time: string): string {
  const minutes = (Date.parse(time) - Date.now()) / 60_000;
  const distance = Math.abs(minutes);
  if (distance < 1) return minutes > 0.1 ? "in under a minute" : "just now";
  if (distance < 90) return relative.format(Math.round(minutes), "minute");
  if (distance < 36 * 60) return relative.format(Math.round(minutes / 60), "hour");
  return relative.format(Math.round(minutes / 1440), "day");
}
