import { frame } from "../../support/stand-ins/bedrock.ts";

// A reply, `{ text }` or `{ call }`, as each API sends it: whole, and as events with the text in `pieces`.

const usage = { input_tokens: 100, output_tokens: 10 };
const event = (type, fields) => `event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`;

const anthropic = {
  whole: ({ id, text, call }) => ({
    id: `msg_${id}`,
    type: "message",
    role: "assistant",
    model: "mock",
    content: [call ? { type: "tool_use", ...call } : { type: "text", text }],
    stop_reason: call ? "tool_use" : "end_turn",
    stop_sequence: null,
    usage,
  }),
  events(reply, pieces) {
    const { content, stop_reason, ...message } = anthropic.whole(reply);
    const deltas = reply.call
      ? [{ type: "input_json_delta", partial_json: JSON.stringify(reply.call.input) }]
      : pieces.map((text) => ({ type: "text_delta", text }));
    const empty = { ...content[0], ...(reply.call ? { input: {} } : { text: "" }) };
    return [
      event("message_start", { message: { ...message, content: [] } }),
      event("content_block_start", { index: 0, content_block: empty }),
      ...deltas.map((delta) => event("content_block_delta", { index: 0, delta })),
      event("content_block_stop", { index: 0 }),
      event("message_delta", { delta: { stop_reason, stop_sequence: null }, usage }),
      event("message_stop"),
    ];
  },
};

const responses = {
  whole({ id, text, call }) {
    const item = call
      ? { type: "function_call", call_id: call.id, name: call.name, arguments: JSON.stringify(call.input) }
      : { type: "message", role: "assistant", content: [{ type: "output_text", text, annotations: [] }] };
    const output = [{ id: `item_${id}`, status: "completed", ...item }];
    return { id: `resp_${id}`, object: "response", status: "completed", output, usage };
  },
  events(reply, pieces) {
    const response = responses.whole(reply);
    const [item] = response.output;
    const place = { item_id: item.id, output_index: 0, content_index: 0 };
    return [
      event("response.created", { response: { ...response, status: "in_progress", output: [] } }),
      ...pieces.map((delta) => event("response.output_text.delta", { ...place, delta })),
      event("response.output_item.done", { output_index: 0, item }),
      event("response.completed", { response }),
    ];
  },
};

const data = (value) => `data: ${JSON.stringify(value)}\n\n`;

const chat = {
  whole({ text, call }) {
    const called = call && { name: call.name, arguments: JSON.stringify(call.input) };
    const message = call
      ? { tool_calls: [{ index: 0, id: call.id, type: "function", function: called }] }
      : { content: text };
    return { choices: [{ index: 0, message, finish_reason: call ? "tool_calls" : "stop" }] };
  },
  events(reply, pieces) {
    const [{ message, finish_reason }] = chat.whole(reply).choices;
    const deltas = reply.call ? [message] : pieces.map((content) => ({ content }));
    const choices = [...deltas.map((delta) => ({ delta })), { delta: {}, finish_reason }];
    return [...choices.map((choice) => data({ choices: [{ index: 0, ...choice }] })), "data: [DONE]\n\n"];
  },
};

const candidate = (part, finishReason) => ({
  candidates: [{ content: { role: "model", parts: [part] }, finishReason }],
});

const gemini = {
  whole: ({ text, call }) =>
    candidate(call ? { functionCall: { name: call.name, args: call.input } } : { text }, "STOP"),
  events: (reply, pieces) =>
    [...pieces.map((text) => candidate({ text })), gemini.whole({ ...reply, text: "" })].map(data),
};

const bedrock = {
  whole({ text, call }) {
    const block = call ? { toolUse: { toolUseId: call.id, name: call.name, input: call.input } } : { text };
    return { output: { message: { role: "assistant", content: [block] } }, stopReason: call ? "tool_use" : "end_turn" };
  },
  streamType: "application/vnd.amazon.eventstream",
  events(reply, pieces) {
    const { call } = reply;
    const deltas = call ? [{ toolUse: { input: JSON.stringify(call.input) } }] : pieces.map((text) => ({ text }));
    const ofBlock = (type, fields) => frame("event", type, { contentBlockIndex: 0, ...fields });
    return [
      frame("event", "messageStart", { role: "assistant" }),
      ...(call ? [ofBlock("contentBlockStart", { start: { toolUse: { toolUseId: call.id, name: call.name } } })] : []),
      ...deltas.map((delta) => ofBlock("contentBlockDelta", { delta })),
      ofBlock("contentBlockStop"),
      frame("event", "messageStop", { stopReason: bedrock.whole(reply).stopReason }),
    ];
  },
};

const wires = {
  "/messages": anthropic,
  "/responses": responses,
  "/completions": chat,
  Content: gemini,
  "/converse": bedrock,
  "/converse-stream": bedrock,
};

export const wireOf = (path) => Object.entries(wires).find(([ending]) => path.endsWith(ending))[1];
