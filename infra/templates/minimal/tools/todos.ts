import { defineTool } from "toolround";
import * as z from "zod";

// Each export is a tool: addTodo is called add_todo. `state` holds small values for each user, across conversations.

export const addTodo = defineTool({
  description: "Add an item to the user's to-do list.",
  parameters: z.object({ text: z.string().min(1).max(200) }),
  execute: ({ text }, { state }) => state.update<string[]>("todos", (todos = []) => [...todos, text]),
});

export const listTodos = defineTool({
  description: "Show the user's to-do list.",
  parameters: z.object({}),
  execute: async (_, { state }) => (await state.get<string[]>("todos")) ?? [],
});

export const clearTodos = defineTool({
  description: "Delete every item on the user's to-do list.",
  parameters: z.object({}),
  // The call waits for a person's yes, for days if need be.
  approval: true,
  async execute(_, { state }) {
    await state.set("todos", undefined);
    return { cleared: true };
  },
});
