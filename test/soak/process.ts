import { globSync, readFileSync, readlinkSync } from "node:fs";

/** What a process or a file that has gone meanwhile gives is left out. */
function attempt(read) {
  try {
    return read();
  } catch {
    return "";
  }
}

/**
 * What the workerd that the CLI started holds, from Linux's /proc. workerd closes an object's database when it evicts the
 * object, so an open one means that a timer or a stream is keeping it alive.
 */
export function workerdOf(cli) {
  const pid = globSync(`/proc/${cli}/task/*/children`)
    .flatMap((file) => readFileSync(file, "utf8").split(" "))
    .find((child) => attempt(() => readFileSync(`/proc/${child}/comm`, "utf8")) === "workerd\n");
  const files = globSync(`/proc/${pid}/fd/*`).map((link) => attempt(() => readlinkSync(link)));
  return {
    megabytes: Math.round(/RssAnon:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1] / 1024),
    liveObjects: files.filter((file) => /Conversation\/[0-9a-f]{64}\.sqlite$/.test(file)).length,
  };
}
