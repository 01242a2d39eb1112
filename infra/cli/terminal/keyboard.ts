import { createInterface } from "node:readline";
import { PassThrough } from "node:stream";
import { setImmediate as nextPoll, setTimeout as sleep } from "node:timers/promises";

const ctrlC = "\x03";
const paste = { on: "\x1b[?2004h", off: "\x1b[?2004l", start: "\x1b[200~", end: "\x1b[201~" };
/** Stands for a pasted line break while the line is edited. */
const pastedBreak = "\u2424";
/** How long the keys must rest before a question is shown, in milliseconds. */
const quietTime = 250;

/** Whether somebody can both see a question and answer it. */
export const hasTerminal = (): boolean => Boolean(process.stdin.isTTY && process.stderr.isTTY);

function holdKeys(isHeld: boolean): void {
  process.stdin.setRawMode(isHeld);
  process.stderr.write(isHeld ? paste.on : paste.off);
}

export type Keyboard = ReturnType<typeof takeKeyboard>;

/** Takes the terminal's keys until the process ends. Ctrl-C then reaches this process alone, and not workerd too. */
export function takeKeyboard() {
  let typed = "";
  let isPasting = false;
  let deliver: (() => void) | undefined;
  const history: string[] = [];

  holdKeys(true);
  process.once("exit", () => process.stderr.write(paste.off));
  process.stdin.setEncoding("utf8").on("data", (keys: string) => {
    if (!deliver && keys.includes(ctrlC)) {
      typed = "";
      for (const _ of keys.split(ctrlC).slice(1)) process.emit("SIGINT", "SIGINT");
      return;
    }
    // biome-ignore lint/suspicious/noControlCharactersInRegex: these are the marks around a paste
    for (const piece of keys.split(/(\x1b\[20[01]~)/)) {
      if (piece === paste.start || piece === paste.end) isPasting = piece === paste.start;
      else typed += piece.replace(/\r\n?|\n/g, isPasting ? pastedBreak : "\r");
    }
    deliver?.();
  });

  /** Reads one line. Ctrl-D or the signal gives undefined. Ctrl-C clears a line that has text, and else interrupts. */
  function readLine(prompt: string, { remember = false, signal }: { remember?: boolean; signal?: AbortSignal } = {}) {
    const { promise, resolve } = Promise.withResolvers<string | undefined>();
    const input = new PassThrough();
    const editor = createInterface({
      input,
      output: process.stderr,
      terminal: true,
      prompt,
      history: remember ? history : [],
      signal,
    });
    const abandon = () => process.stderr.write("\n");
    editor.once("close", abandon).once("close", () => {
      deliver = undefined;
      resolve(undefined);
    });
    editor.once("line", (line) => {
      resolve(line.replaceAll(pastedBreak, "\n"));
      editor.off("close", abandon).close();
    });
    editor.on("SIGINT", () => {
      if (remember && editor.line) for (const name of ["u", "k"]) editor.write(null, { ctrl: true, name });
      else {
        editor.close();
        process.emit("SIGINT", "SIGINT");
      }
    });
    editor.on("SIGTSTP", () => {
      holdKeys(false);
      // Stops the whole job, as the terminal would, and returns on `fg`.
      process.kill(0, "SIGTSTP");
      holdKeys(true);
      editor.prompt(true);
    });
    editor.prompt();
    deliver = () => {
      const end = typed.indexOf("\r") + 1 || typed.length;
      input.write(typed.slice(0, end));
      typed = typed.slice(end);
    };
    deliver();
    return promise;
  }

  /** Throws away what was typed ahead, and waits for a typist to pause, so that no key answers an unseen question. */
  async function discardTyped(): Promise<void> {
    do {
      typed = "";
      await sleep(quietTime);
      await nextPoll();
    } while (typed);
  }

  return { readLine, discardTyped };
}
