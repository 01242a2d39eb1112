import { revealHidden } from "../hidden-characters.ts";
import type { Notification } from "../notifier.ts";
import { describeCaller, describeTime } from "../wording.ts";

const argumentsShown = 10;
const longestLine = 240;

/** One line, so that no text can pose as another part of the message. */
function toLine(text: string): string {
  const line = revealHidden(text.slice(0, longestLine).replace(/[\t\r\n]+/g, " "));
  return text.length > longestLine ? `${line}… (cut short)` : line;
}

/** A notification in a few lines of plain text. Only the page shows everything, and only there is anything decided. */
export function summarize({ approval, conversation }: Notification) {
  const { tool, description, question, caution, requester, expiresAt } = approval;
  const all = Object.entries(approval.arguments);
  const lines = all.slice(0, argumentsShown).map(([name, value]) => toLine(`${name}: ${JSON.stringify(value)}`));
  if (all.length > argumentsShown) lines.push(`and ${all.length - argumentsShown} more`);
  return {
    title: question === undefined ? `Approval needed: ${tool}` : `A question from ${tool}`,
    about: [toLine(question ?? description), ...(caution ? [`Take care. ${caution}`] : [])],
    arguments: lines,
    terms: [
      `Requested by: ${toLine(describeCaller(requester))}`,
      `Conversation: ${conversation.id}`,
      `Expires: ${describeTime(expiresAt)}`,
    ],
    action: question === undefined ? "Review and decide" : "Read and answer",
  };
}
