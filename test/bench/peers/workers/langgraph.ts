import { catalog, instructions } from "bench:project";
import { AsyncLocalStorage } from "node:async_hooks";
import { ChatAnthropic } from "@langchain/anthropic";
import { AIMessage, HumanMessage, SystemMessage, ToolMessage } from "@langchain/core/messages";
import { AsyncLocalStorageProviderSingleton } from "@langchain/core/singletons";
import { tool } from "@langchain/core/tools";
import { Command, interrupt, MemorySaver, MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { ToolNode, toolsCondition } from "@langchain/langgraph/prebuilt";
import { serve } from "./serve.ts";

// A Worker gets the browser build, which needs this for interrupts and for streaming.
AsyncLocalStorageProviderSingleton.initializeGlobalInstance(new AsyncLocalStorage());

const tools = catalog.map(({ name, description, schema, execute, needsApproval }) => {
  const guarded = (input) => (interrupt({ name, input }) === true ? execute(input) : "Denied.");
  return tool(needsApproval ? guarded : execute, { name, description, schema: schema() });
});
const model = new ChatAnthropic({ model: "claude-sonnet-5-6", apiKey: "mock", maxTokens: 4096 }).bindTools(tools);

// MemorySaver keeps each checkpoint serialized.
const graph = new StateGraph(MessagesAnnotation)
  .addNode("agent", async ({ messages }) => ({
    messages: [await model.invoke([new SystemMessage(instructions), ...messages])],
  }))
  .addNode("tools", new ToolNode(tools))
  .addEdge(START, "agent")
  .addConditionalEdges("agent", toolsCondition)
  .addEdge("tools", "agent")
  .compile({ checkpointer: new MemorySaver() });

// Saving once, at the end, is the cheapest of its modes, and is what the other peers do.
const thread = (id) => ({ configurable: { thread_id: id }, durability: "exit" });
const run = async (id, input) => (await graph.invoke(input, thread(id))).messages.at(-1).text;

export default serve({
  turn: (id, { text }) => run(id, { messages: [new HumanMessage(text)] }),
  approve: (id) => run(id, new Command({ resume: true })),
  async stream(id, { text }) {
    const chunks = await graph.stream(
      { messages: [new HumanMessage(text)] },
      { ...thread(id), streamMode: "messages" },
    );
    const encoder = new TextEncoder();
    const body = new ReadableStream({
      async start(controller) {
        for await (const [chunk] of chunks) if (chunk.text) controller.enqueue(encoder.encode(chunk.text));
        controller.close();
      },
    });
    return new Response(body);
  },
  async seed(id, turns) {
    const messages = turns.flatMap(({ question, call, result, answer }) => [
      new HumanMessage(question),
      new AIMessage({ content: "", tool_calls: [{ id: call.id, name: call.name, args: call.input }] }),
      new ToolMessage({ content: result, tool_call_id: call.id }),
      new AIMessage(answer),
    ]);
    await graph.updateState(thread(id), { messages }, "agent");
  },
});
