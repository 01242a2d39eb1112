import type { ConversationEvent, MessageView } from "../../../shared/client/index.ts";
import { endLine, excerpt, note, writeAnswer } from "./screen.ts";

/**
 * Shows a conversation's events as they come. A terminal gets the text live. A pipe cannot take back a reply that breaks
 * off or turns out to lead up to a call, so it gets each answer whole, when its turn has finished.
 */
export function eventPrinter({ verbose }: { verbose: boolean }): (event: ConversationEvent) => void {
  const isLive = process.stdout.isTTY;
  let held = "";
  const calls = new Map<string, string>();
  const progress = new Map<string, string>();

  function setAside() {
    if (held) note(held);
    held = "";
  }

  function showMessage(message: MessageView) {
    if (message.role === "assistant") {
      if (!isLive) held += message.text;
      if (verbose && message.tools) note(picksText(message.tools));
      if (message.calls) setAside();
      for (const { id, tool, arguments: input } of message.calls ?? []) {
        calls.set(id, tool);
        note(`→ ${tool} ${excerpt(JSON.stringify(input), 200)}`);
      }
      const sources = message.citations?.map(({ source, title }) => (title ? `${title}, ${source}` : source));
      for (const source of new Set(sources)) note(`Source: ${excerpt(source, 300)}`);
    } else if (message.role === "tool") {
      const files = message.attachments?.map(({ name }) => ` [${excerpt(name, 80)}]`) ?? [];
      if (message.isError) note(`✗ ${message.tool}: ${excerpt(message.text, 600)}`, "yellow");
      else note(`← ${message.tool}: ${excerpt(message.text, 200)}${files.join("")}`);
    }
  }

  return (event) => {
    switch (event.type) {
      case "text":
        return isLive ? writeAnswer(event.text) : undefined;
      case "reset":
        return isLive ? note("(That reply broke off.)") : undefined;
      case "message":
        return showMessage(event.message);
      case "progress": {
        const update = excerpt(typeof event.update === "string" ? event.update : JSON.stringify(event.update), 200);
        if (progress.get(event.callId) !== update) note(`… ${calls.get(event.callId) ?? "tool"}: ${update}`);
        return void progress.set(event.callId, update);
      }
      case "retry":
        return note(`Trying again: ${event.error.message}`, "yellow");
      case "warning":
        return note(`warning: ${event.warning.message}`, "yellow");
      case "end":
        if (event.status !== "finished") setAside();
        writeAnswer(isLive || event.output === undefined ? held : JSON.stringify(event.output));
        held = "";
        endLine();
        if (event.status === "failed") note(`error: ${event.error?.message}`, "red");
    }
  };
}

export const picksText = (names: string[]): string =>
  `Picked ${names.length} tool${names.length === 1 ? "" : "s"}${names.length > 0 ? `: ${names.join(", ")}` : ""}`;
