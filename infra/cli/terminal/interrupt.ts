import { exitCodes } from "./dialogue.ts";
import { note } from "./screen.ts";

/** Takes over Ctrl-C: the first cancels the turn that is running, and any other leaves. Gives the way to run a turn. */
export function handleInterrupts() {
  let turn: AbortController | undefined;
  // Miniflare's listener would exit at once. It still ends workerd when this process exits.
  process.removeAllListeners("SIGINT");
  process.on("SIGINT", () => {
    if (!turn || turn.signal.aborted) process.exit(exitCodes.cancelled);
    turn.abort();
    note("Cancelling the turn. Ctrl-C again leaves at once.", "yellow");
  });
  return <Result>(run: (signal: AbortSignal) => Promise<Result>): Promise<Result> => {
    turn = new AbortController();
    return run(turn.signal).finally(() => {
      turn = undefined;
    });
  };
}
