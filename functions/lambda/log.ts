import { logToConsole } from "../../shared/runtime/runtime.ts";
import { stackOf } from "../../shared/util/errors.ts";

export const logFailure = (level: "warn" | "error", event: string, error: unknown, more?: object): void =>
  logToConsole({ level, event, ...more, error: stackOf(error) });
