import type { Disk, Store } from "../store/store.ts";
import type { Env } from "./identity.ts";

export interface Clock {
  now(): number;
  /** Calls back once after that many milliseconds, unless the returned function is called first. */
  after(milliseconds: number, callback: () => void): () => void;
}

export const systemClock: Clock = {
  now: () => Date.now(),
  after(milliseconds, callback) {
    const timer = setTimeout(callback, milliseconds);
    return () => clearTimeout(timer);
  },
};

export type LogLine = { level: "debug" | "info" | "warn" | "error"; event: string } & Record<string, unknown>;

export interface Email {
  from: string;
  to: string;
  subject: string;
  text: string;
  html?: string;
}

/** All that differs between Cloudflare, AWS and a test. */
export interface Platform {
  name: "cloudflare" | "aws" | "memory";
  env: Env;
  store: Store;
  /** Holds the files of all users. Absent when the deployment has no bucket for them. */
  disk?: Disk;
  sendEmail?(email: Email): Promise<void>;
  /** Defaults to the system's. */
  clock?: Clock;
  /** Defaults to a line of JSON on the console. */
  log?(line: LogLine): void;
}
