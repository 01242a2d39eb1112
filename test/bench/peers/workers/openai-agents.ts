import { catalog, instructions } from "bench:project";
import { Agent, Runner, RunState, setDefaultOpenAIKey, setTracingDisabled, tool } from "@openai/agents";
import { serve } from "./serve.ts";

setTracingDisabled(true);
setDefaultOpenAIKey("mock");

const tools = catalog.map(({ schema, ...fields }) => tool({ ...fields, parameters: schema() }));
const agent = new Agent({ name: "Support", model: "gpt-5.5", instructions, tools });
const runner = new Runner({ tracingDisabled: true });
const stored = new Map();

const withMessage = (id, text) => [...JSON.parse(stored.get(id) ?? "[]"), { role: "user", content: text }];

async function run(id, input) {
  const result = await runner.run(agent, input);
  const isPaused = result.interruptions.length > 0;
  stored.set(id, isPaused ? result.state.toString() : JSON.stringify(result.history));
  return isPaused ? "" : result.finalOutput;
}

export default serve({
  turn: (id, { text }) => run(id, withMessage(id, text)),
  async approve(id) {
    const state = await RunState.fromString(agent, stored.get(id));
    for (const interruption of state.getInterruptions()) state.approve(interruption);
    return run(id, state);
  },
  async stream(id, { text }) {
    const result = await runner.run(agent, withMessage(id, text), { stream: true });
    result.completed.then(() => stored.set(id, JSON.stringify(result.history)));
    return new Response(result.toTextStream().pipeThrough(new TextEncoderStream()));
  },
  seed(id, turns) {
    const status = "completed";
    const items = turns.flatMap(({ question, call: { id: callId, name, input }, result, answer }) => [
      { role: "user", content: question },
      { type: "function_call", callId, name, status, arguments: JSON.stringify(input) },
      { type: "function_call_result", callId, name, status, output: { type: "text", text: result } },
      { type: "message", role: "assistant", status, content: [{ type: "output_text", text: answer }] },
    ]);
    stored.set(id, JSON.stringify(items));
  },
});
