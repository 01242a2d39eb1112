import { attachmentsOf } from "../../shared/conversation/attachments.ts";
import type { Log } from "../../shared/conversation/log.ts";
import { Problem } from "../../shared/util/problem.ts";
import type { ApiContext } from "./context.ts";

/** A file may come from a stranger or a model, so no browser may ever run it as a page of ours. */
export async function answerAttachment(c: ApiContext, log: Log, fileId: string): Promise<Response> {
  const { agenda, history } = log.conversation;
  const file = history.files.find(({ id }) => id === fileId);
  if (!file || !agenda.incarnation) throw new Problem("not_found", "There is no such attachment.");
  return c.body(await attachmentsOf(c.get("runtime").store.attachments, agenda.incarnation.id).open(file), 200, {
    "Content-Length": `${file.size}`,
    "Content-Type": /html|xml|script/.test(file.mediaType) ? "application/octet-stream" : file.mediaType,
    "Content-Disposition": `attachment; filename*=UTF-8''${encodeURIComponent(file.name.toWellFormed()).replace(/['()*]/g, "_")}`,
    "Content-Security-Policy": "default-src 'none'; sandbox",
    "X-Content-Type-Options": "nosniff",
  });
}
