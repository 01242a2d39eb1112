import { randomUUID } from "node:crypto";
import type { Email } from "../../../shared/runtime/platform.ts";
import type { StandIn } from "./stand-in.ts";

/** Hands each e-mail to `receive`, and sends none. */
export function sesStandIn(receive: (email: Email) => void): StandIn {
  return async ({ body }) => {
    const { FromEmailAddress, Destination, Content } = JSON.parse(String(body));
    const { Subject, Body } = Content.Simple;
    const to = Destination.ToAddresses.join(", ");
    receive({ from: FromEmailAddress, to, subject: Subject.Data, text: Body.Text.Data, html: Body.Html?.Data });
    return { body: JSON.stringify({ MessageId: randomUUID() }) };
  };
}
