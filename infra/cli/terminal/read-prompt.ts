import { toText } from "../../../shared/util/bytes.ts";
import { BuildError } from "../../build/build-error.ts";
import { UsageError } from "../command.ts";
import { warn } from "../output.ts";

const largestInput = 32 * 2 ** 20;
/** Whatever started this process may have left its input open, with nothing to send. In milliseconds. */
const patience = 3000;

/** The words, followed by what is piped in. The word `-` insists on that input, however long it takes. */
export async function readPrompt(words: string[]): Promise<string> {
  const typed = words.filter((word, i) => word !== "-" || i < words.length - 1).join(" ");
  const needsInput = words.at(-1) === "-" || words.length === 0;
  const piped = process.stdin.isTTY && words.at(-1) !== "-" ? "" : await readInput(needsInput);
  const text = [typed.trim(), piped.trimEnd()].filter(Boolean).join("\n\n");
  if (!text) throw new UsageError('There is no prompt. Try toolround "What can you do?", --chat or --help.');
  return text;
}

async function readInput(isNeeded: boolean): Promise<string> {
  const { stdin } = process;
  const chunks: Buffer[] = [];
  let size = 0;
  await new Promise<void>((resolve, reject) => {
    const timer = setTimeout(() => {
      if (isNeeded) return;
      warn('Nothing came on standard input, so it is left out. End the command with "-" to wait for it.');
      stdin.destroy();
    }, patience);
    stdin.on("error", reject).on("data", (chunk: Buffer) => {
      clearTimeout(timer);
      chunks.push(chunk);
      size += chunk.length;
      if (size > largestInput) stdin.destroy(new BuildError("Standard input holds more than 32 MB."));
    });
    for (const event of ["end", "close"]) stdin.once(event, () => resolve(clearTimeout(timer)));
  });
  const text = toText(Buffer.concat(chunks));
  if (text.includes("\0"))
    throw new BuildError("Standard input is not UTF-8 text. It may be UTF-16, or a binary file.");
  return text;
}
