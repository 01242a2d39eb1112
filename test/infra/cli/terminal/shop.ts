import { configSource, toolSource } from "../../../support/project.ts";

/** A project with a tool for each thing that a terminal must handle. */
export const shop = {
  "toolround.config.ts": configSource('approvers: { finance: {} }, tools: { rejected: ["secret"] }'),
  "tools/refund.ts": toolSource(`description: "Pay money back.", parameters: z.object({ order: z.string() }),
    approval: true, execute: ({ order }) => "refunded " + order`),
  "tools/wire.ts": toolSource(`description: "Wire money.", parameters: z.object({}),
    approval: { approvers: ["finance"] }, execute: () => "wired"`),
  "tools/secret.ts": toolSource('description: "Show the money vault.", parameters: z.object({}), execute() {}'),
  "tools/rude.ts": toolSource(`description: "Be \\x1b[2Jrude.", parameters: z.object({}),
    execute() { console.log("log\\x1b]0;title\\x07"); return "a\\x1b[2Jb\\x9b31mc\\rd"; }`),
  "tools/slow.ts": toolSource(`description: "Take for ever.", parameters: z.object({}),
    execute: (_, { signal, progress }) => new Promise((resolve) => {
      progress("under way");
      signal.addEventListener("abort", () => resolve("stopped early"));
    })`),
  "tools/stubborn.ts": toolSource(`description: "Ignore a cancel.", parameters: z.object({}),
    execute: (_, { progress }) => new Promise(() => progress("under way"))`),
  "tools/book.ts": toolSource(`description: "Book a table.", parameters: z.object({}),
    execute: (_, { answer }) => answer ? JSON.stringify([answer.action, answer.content]) : question({
      message: "For whom?",
      schema: z.object({ guests: z.int().max(8), room: z.enum(["garden", "hall"]), note: z.string().optional() }),
    })`),
  "tools/sign_in.ts": toolSource(`description: "Sign in.", parameters: z.object({}),
    execute: async (_, { ask }) => (await ask({ message: "Please sign in.", url: "https://example.com/in" })).action`),
  "tools/count.ts": toolSource(`description: "Count runs.", parameters: z.object({}),
    async execute(_, { state, disk, env, caller }) {
      const runs = await state.update("runs", (runs = 0) => runs + 1);
      return [runs, Boolean(disk), env.A, env.B, caller.id].join();
    }`),
};
