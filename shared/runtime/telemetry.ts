import { messageOf } from "../util/errors.ts";

type Attributes = Record<string, string | number | string[] | undefined>;

/** The part of an OpenTelemetry span that we use. */
interface Span {
  setAttributes(attributes: Attributes): unknown;
  setStatus(status: { code: number; message?: string }): unknown;
  end(): void;
}

export interface TelemetryConfig {
  /** An OpenTelemetry tracer, such as `trace.getTracer("toolround")` gives. */
  tracer: {
    startActiveSpan<Task extends (span: Span) => unknown>(
      name: string,
      options: { kind: number; attributes: Attributes },
      task: Task,
    ): ReturnType<Task>;
  };
  /** Puts tools' arguments, the model's answers and error messages into the spans. */
  content?: boolean;
  /** Awaited at the end of each round, because a serverless process may be frozen straight after. */
  flush?(): unknown;
}

/** A step's span, by the GenAI semantic conventions. */
export interface Step<Result> {
  operation: "invoke_agent" | "chat" | "execute_tool";
  /** The agent, model or tool. */
  subject: string;
  attributes: Attributes;
  outcome?(result: Result): { attributes?: Attributes; content?: Attributes; errorType?: string };
}

const spanKinds = { internal: 0, client: 2 };
const errorStatus = 2;

/** Runs the task, inside a span if there is a tracer. Without one, `describe` is never called. */
export function traced<Result>(
  telemetry: TelemetryConfig | undefined,
  describe: () => Step<Result>,
  task: () => Promise<Result>,
): Promise<Result> {
  if (!telemetry) return task();
  const { operation, subject, attributes, outcome } = describe();
  const options = {
    kind: operation === "chat" ? spanKinds.client : spanKinds.internal,
    attributes: { "gen_ai.operation.name": operation, ...attributes },
  };
  return telemetry.tracer.startActiveSpan(`${operation} ${subject}`, options, async (span) => {
    const fail = (type: string, message?: string) => {
      span.setAttributes({ "error.type": type });
      span.setStatus({ code: errorStatus, message: telemetry.content ? message : undefined });
    };
    try {
      const result = await task();
      const ended = outcome?.(result);
      span.setAttributes({ ...ended?.attributes, ...(telemetry.content && ended?.content) });
      if (ended?.errorType) fail(ended.errorType);
      return result;
    } catch (error) {
      fail(error instanceof Error ? String("code" in error ? error.code : error.name) : "_OTHER", messageOf(error));
      throw error;
    } finally {
      span.end();
    }
  });
}
