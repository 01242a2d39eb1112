import { defineTool, parameter } from "toolround";
import { needed } from "./lib/needed.ts";

export default defineTool({
  description: "Copy text to the user's clipboard, paste it back, or clear it. It lasts across conversations.",
  examples: ["Copy this to my clipboard", "What is on my clipboard?", "Paste what I copied earlier"],
  parameters: {
    action: parameter("What to do.", { enum: ["read", "write", "clear"] }),
    // Escaped as JSON, the longest text still fits in one stored value.
    text: parameter("For write: the text to copy.", { required: false, maxLength: 40_000 }),
    overwrite: parameter("For write: replace what the clipboard holds.", { type: "boolean", required: false }),
  },
  approval: { when: ({ action, overwrite }) => action === "clear" || (action === "write" && overwrite === true) },
  async execute(args, { state }) {
    if (args.action === "read") return { text: (await state.get<string>("clipboard")) ?? null };
    if (args.action === "clear") {
      await state.set("clipboard", undefined);
      return { cleared: true };
    }
    const text = needed(args, "text");
    await state.update<string>("clipboard", (held) => {
      if (held && held !== text && !args.overwrite)
        throw new Error("The clipboard holds other text. Write with overwrite.");
      return text;
    });
    return { copied: true };
  },
});
