import type { Command } from "../command.ts";
import { Dialogue, exitCodes } from "./dialogue.ts";
import { terminalFlags } from "./flags.ts";
import { handleInterrupts } from "./interrupt.ts";
import { hasTerminal, type Keyboard, takeKeyboard } from "./keyboard.ts";
import { readPrompt } from "./read-prompt.ts";
import { openServer } from "./server.ts";

export const command: Command = {
  usage: '"PROMPT"',
  takesWords: true,
  flags: terminalFlags,
  async run(args) {
    const text = await readPrompt(args.words);
    const server = await openServer(args);
    // The keys are left to a pager or to the shell until there is something to ask.
    let keyboard: Keyboard | undefined;
    const dialogue = new Dialogue(server, hasTerminal() ? () => (keyboard ??= takeKeyboard()) : undefined);
    return exitCodes[await handleInterrupts()((signal) => dialogue.say(text, signal))];
  },
};
