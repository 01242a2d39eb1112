import { Hono } from "hono/tiny";
import { decide, locateApproval, openApproval, settleCall } from "../../shared/approval/decide.ts";
import { approvalStatus } from "../../shared/approval/decision.ts";
import { viewApproval } from "../../shared/approval/view.ts";
import { listConversations } from "../../shared/conversation/listing.ts";
import { unknownCallsOf } from "../../shared/conversation/view.ts";
import { Problem } from "../../shared/util/problem.ts";
import { listedOwner } from "../http/auth.ts";
import type { Api } from "../http/context.ts";
import { forwarding } from "../http/forward.ts";
import { check, pageParameters, readJson, requestSchemas } from "../http/input.ts";
import { answerConversation, readingOf } from "./conversation-answer.ts";

const atHome = forwarding((c) => {
  const id = c.req.param("id") ?? "";
  return { key: locateApproval(id, c.get("caller")).key, path: `/v1/approvals/${id}` };
});

export const approvals = new Hono<Api>()
  .get("/approvals", async (c) => {
    const runtime = c.get("runtime");
    const { approvalsQuery } = await requestSchemas();
    const { status = "pending" } = check(approvalsQuery, c.req.query());
    const query = {
      list: status === "pending" ? "inbox" : "approvals",
      owner: listedOwner(c),
      ...pageParameters(c),
    } as const;
    const { items, cursor } = await listConversations(runtime, query, async (log) => {
      const { history } = log.conversation;
      // A crewmate's approvals are listed with its lead's.
      const all = history.member ? [] : [...history.approvals.values()];
      const wanted = all.filter(
        (approval) => status === "all" || approvalStatus(approval, runtime.clock.now()) === status,
      );
      const views = await Promise.all(
        wanted.map((approval) => viewApproval(runtime, log.key, approval, c.get("caller"))),
      );
      return [{ views, unknown: status === "pending" ? unknownCallsOf(log) : [] }];
    });
    return c.json({
      items: items.flatMap(({ views }) => views),
      unknownCalls: items.flatMap(({ unknown }) => unknown),
      cursor,
    });
  })

  .on(["GET", "POST"], "/approvals/:id", atHome)

  .get("/approvals/:id", async (c) => {
    const [runtime, caller] = [c.get("runtime"), c.get("caller")];
    const { log, approval } = await openApproval(runtime, c.req.param("id"), caller);
    return c.json(await viewApproval(runtime, log.key, approval, caller));
  })

  .post("/approvals/:id", async (c) => {
    const [runtime, caller] = [c.get("runtime"), c.get("caller")];
    const { decisionBody } = await requestSchemas();
    const [reading, verdict] = [readingOf(c), check(decisionBody, await readJson(c))];
    const { log, approval } = await openApproval(runtime, c.req.param("id"), caller);
    await decide(runtime, log, approval, { via: "api", caller }, verdict);
    if (reading.wait !== undefined) return answerConversation(c, log, reading);
    return c.json(await viewApproval(runtime, log.key, approval, caller));
  })

  .post("/calls/:id/outcome", async (c) => {
    if (c.get("caller").kind !== "operator")
      throw new Problem("forbidden", "Only the operator can settle an unknown outcome.");
    const { outcomeBody } = await requestSchemas();
    await settleCall(c.get("runtime"), c.req.param("id"), check(outcomeBody, await readJson(c)));
    return c.body(null, 204);
  });
