import { context } from "@opentelemetry/api";
import { AsyncLocalStorageContextManager } from "@opentelemetry/context-async-hooks";
import { BasicTracerProvider, BatchSpanProcessor, InMemorySpanExporter } from "@opentelemetry/sdk-trace-base";
import { call, createTestApp, ModelError } from "toolround/testing";
import { expect, it } from "vitest";
import { refundTool } from "../../scenarios/fixtures.ts";

context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());

async function traceTurn(options = {}) {
  const exporter = new InMemorySpanExporter();
  const provider = new BasicTracerProvider({ spanProcessors: [new BatchSpanProcessor(exporter)] });
  const telemetry = { tracer: provider.getTracer("toolround"), flush: () => provider.forceFlush(), ...options };
  const model = [
    { calls: [call("refund", { order: "private" })], usage: { cacheRead: 100 } },
    new ModelError("overloaded", "private"),
    "private",
  ];
  const app = createTestApp({ tools: { refund: refundTool().tool }, config: { telemetry }, model });
  await app.send("private");
  return { spans: exporter.getFinishedSpans(), logs: app.logs };
}

it("makes a span of each round, with its model call and tool runs inside, and leaves content out", async () => {
  const { spans } = await traceTurn();
  const [chat, tool, round, failed] = spans;
  expect([chat.name, tool.name, round.name]).toEqual(["chat model", "execute_tool refund", "invoke_agent default"]);
  expect([chat, tool].map((span) => span.parentSpanContext.spanId)).toEqual(Array(2).fill(round.spanContext().spanId));
  expect(chat.attributes).toMatchObject({
    "gen_ai.operation.name": "chat",
    "gen_ai.conversation.id": "test",
    "gen_ai.usage.input_tokens": 110,
  });
  expect(failed).toMatchObject({ attributes: { "error.type": "overloaded" }, status: { code: 2 } });
  expect(JSON.stringify(spans.map(({ attributes, status }) => [attributes, status]))).not.toContain("private");
});

it("adds content when asked to", async () => {
  const { spans } = await traceTurn({ content: true });
  expect(spans[1].attributes["gen_ai.tool.call.arguments"]).toBe('{"order":"private","amount":10}');
});

it("logs one line for each round, and survives a flush that fails", async () => {
  const { logs } = await traceTurn({ flush: () => Promise.reject(new Error("No collector.")) });
  expect(logs.filter(({ event }) => event === "round")).toMatchObject([
    {
      conversation: { owner: "operator", id: "test" },
      model: "scripted/model",
      calls: ["refund"],
      usage: { cacheRead: 100 },
    },
    { error: "overloaded: private" },
    { stop: "end" },
  ]);
  expect(logs.filter(({ event }) => event === "flush_failed")).toHaveLength(3);
});
