import * as z from "zod/mini";
import { approvalsQuery } from "../../http/request-schemas.ts";

const query = (description: string, schema: z.ZodMiniType = z.string()) => ({ in: "query", description, schema });
const header = (description: string) => ({ in: "header", description, schema: z.string() });

export const parameters = {
  owner: query("For the operator: whose conversations are meant, such as `user:ID` or `webhook:NAME`."),
  wait: query("Seconds to wait, up to 300, for the turn to end or pause.", z.number().check(z.minimum(0))),
  last: query("Gives only so many of the latest messages, and of the closed approvals.", z.int().check(z.minimum(0))),
  message: query("A `messageId`, to follow only that message's turn."),
  after: query("An event's id, or `now`. Without it, the stream starts at the beginning."),
  until: query("Ends the stream once nothing is running.", z.literal("settled")),
  cursor: query("The `cursor` of the page before."),
  limit: query("The size of a page.", z.int().check(z.minimum(1))),
  status: query("Defaults to `pending`.", approvalsQuery.shape.status),
  q: query("Text to find in names and descriptions."),
  agent: query("Whose tools to list. Defaults to `default`."),
  "Idempotency-Key": header("A message that repeats a key is stored only once."),
  "Last-Event-ID": header("Resumes after this event."),
  "Toolround-User": header("With the operator's key, acts as this end user."),
};
