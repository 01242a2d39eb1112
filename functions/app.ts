import { cors } from "hono/cors";
import { Hono } from "hono/tiny";
import { assertReady } from "../shared/runtime/readiness.ts";
import { Problem } from "../shared/util/problem.ts";
import { assertNotForged, authenticate } from "./http/auth.ts";
import type { Api, ApiContext, AppOptions } from "./http/context.ts";
import { answerProblem } from "./http/problems.ts";
import { approvals } from "./routes/approvals.ts";
import { conversations } from "./routes/conversations.ts";
import { tools } from "./routes/tools.ts";

type Next = () => Promise<void>;

// Routes that few requests need are evaluated on first use.
const chat = () => import("./routes/chat.ts");

/** The HTTP API, the same on every platform. */
export function createApp(options: AppOptions): Hono<Api> {
  async function prepare(c: ApiContext, next: Next) {
    const runtime = options.runtime(c);
    c.set("runtime", runtime);
    c.set("forward", options.forward);
    c.header("Cache-Control", "no-store");
    if (options.isForwarded) return next();
    const serve = async () => {
      assertReady(runtime);
      await next();
    };
    const origins = runtime.settings.cors?.origins;
    if (!origins?.length) return serve();
    return cors({ origin: origins.includes("*") ? "*" : origins, exposeHeaders: ["Retry-After"], maxAge: 3600 })(
      c,
      serve,
    );
  }

  async function requireCaller(c: ApiContext, next: Next) {
    if (options.authenticate && !options.isForwarded) assertNotForged(c);
    const caller = await (options.authenticate ? options.authenticate(c) : authenticate(c));
    if (!caller)
      throw new Problem("unauthorized", "Send the operator's key or a user's token as `Authorization: Bearer …`.");
    c.set("caller", caller);
    await next();
  }

  // Middleware goes on our own paths only, so that a host app's routes are left alone.
  const app = new Hono<Api>()
    .onError(answerProblem)
    .notFound((c) =>
      c.req.path === "/" && options.runtime(c).app.console
        ? c.redirect("/console")
        : answerProblem(new Problem("not_found", "There is no such route."), c),
    );
  const open = (path: string) => app.use(path, prepare);
  const closed = (path: string) => app.use(path, prepare, requireCaller);

  open("/health").get("/health", (c) => c.json({ status: "ok" }));
  open("/approve/*").on(["GET", "POST"], "/approve/:token{.*}", async (c) =>
    (await import("./pages/approval/index.ts")).approvalPage(c),
  );
  open("/console").get("/console", async (c) => (await import("./pages/console/index.ts")).consolePage(c));
  open("/v1/webhooks/:name").post("/v1/webhooks/:name", async (c) =>
    (await import("./routes/webhooks.ts")).receiveWebhook(c),
  );
  open("/openapi.json").get("/openapi.json", async (c) => (await import("./routes/openapi/index.ts")).describeApi(c));
  open("/files/*").get("/files/:token/:file", async (c) => (await chat()).getChatFile(c));
  closed("/mcp").all("/mcp", async (c) => (await import("./routes/mcp.ts")).answerMcp(c));
  closed("/v1/*")
    .route("/v1/conversations", conversations)
    .route("/v1", approvals)
    .route("/v1", tools)
    .post("/v1/chat", async (c) => (await chat()).postChat(c))
    .get("/v1/chat/:id", async (c) => (await chat()).loadChat(c))
    .get("/v1/chat/:id/stream", async (c) => (await chat()).resumeChat(c));
  return app;
}
