import { createInterface } from "node:readline";
import { ToolroundError } from "../../../shared/client/index.ts";
import { suggest } from "../../build/suggest.ts";
import { type Command, UsageError } from "../command.ts";
import { columns, printError } from "../output.ts";
import { Dialogue, exitCodes } from "./dialogue.ts";
import { terminalFlags } from "./flags.ts";
import { handleInterrupts } from "./interrupt.ts";
import { hasTerminal, type Keyboard, takeKeyboard } from "./keyboard.ts";
import { endLine, note, styled } from "./screen.ts";
import { openServer, type Server } from "./server.ts";
import { toolList } from "./tool-list.ts";

const help = columns([
  ["/tools [WORD]", "List the tools, or those whose name or description holds the word"],
  ["/new", "Start a new conversation"],
  ["/exit", "Leave, as Ctrl-D does"],
  ["Ctrl-C", "Cancel the turn that is running"],
]);

export const command: Command = {
  usage: '--chat ["PROMPT"]',
  takesWords: true,
  flags: terminalFlags,
  async run(args) {
    const server = await openServer(args);
    // Asking first shows a wrong URL, key or agent before anything is typed.
    await server.client.tools({ agent: server.message.agent, limit: 1 });
    const runTurn = handleInterrupts();
    const keyboard = hasTerminal() ? takeKeyboard() : undefined;
    if (keyboard) note(await greeting(server));
    const begin = () => new Dialogue(server, keyboard && (() => keyboard));
    let dialogue = begin();

    for await (const line of linesFrom(keyboard, args.words.join(" "))) {
      const [, name, word = ""] = /^(\/[a-z]+)(?:\s+(.*))?$/i.exec(line.trim()) ?? [];
      if (name === "/exit" || name === "/quit") break;
      try {
        if (name === "/tools") console.log(await toolList(server, word));
        else if (name === "/new") dialogue = begin();
        else if (name === "/help") note(help);
        else if (name && line.startsWith("/")) throw unknownCommand(name);
        else if (line.trim()) {
          const outcome = await runTurn((signal) => dialogue.say(line, signal));
          // A script's next line takes the last one for granted.
          if (!keyboard && outcome !== "answered") return exitCodes[outcome];
        }
      } catch (error) {
        if (!keyboard || !(error instanceof ToolroundError || error instanceof UsageError)) throw error;
        endLine();
        printError(error);
      }
    }
    return 0;
  },
};

function unknownCommand(name: string): UsageError {
  const hint = suggest(name, ["/tools", "/new", "/help", "/exit"]);
  return new UsageError(`There is no ${name}. ${hint} To send it as a message, put a space before it.`);
}

async function greeting({ client, message }: Server): Promise<string> {
  const { items } = await client.agents();
  const agent = items.find(({ name }) => name === (message.agent ?? "default"));
  return `Chatting with ${agent?.model ?? "the agent"}. /tools lists the tools, /help the rest, and Ctrl-D leaves.`;
}

async function* linesFrom(keyboard: Keyboard | undefined, first: string): AsyncGenerator<string> {
  yield first;
  if (!keyboard) return yield* createInterface({ input: process.stdin, crlfDelay: Number.POSITIVE_INFINITY });
  for (;;) {
    console.error();
    const line = await keyboard.readLine(styled(["bold", "cyan"], "> "), { remember: true });
    if (line === undefined) return;
    yield line;
  }
}
