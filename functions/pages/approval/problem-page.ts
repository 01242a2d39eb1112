import { html } from "hono/html";
import type { ApprovalPageConfig } from "../../../shared/config/config.ts";
import type { Problem } from "../../../shared/util/problem.ts";
import type { Html, Page } from "./layout.ts";
import { showText } from "./values.ts";

const page = (status: string, title: string, explanation: Html | string, action?: Html): Page => ({
  title,
  tone: "plain",
  status,
  body: html`<h1>${title}</h1><p class="lead">${explanation}</p>${action && html`<div class="actions">${action}</div>`}`,
});

/** These say nothing of the approval, because the visitor has not shown a right to see it. */
export function problemPage({ code, message }: Problem, config: ApprovalPageConfig | undefined): Page {
  const loginUrl = config?.signIn?.loginUrl;
  const login = loginUrl ? html`<a class="primary" href="${loginUrl}" rel="noreferrer">Sign in</a>` : undefined;
  switch (code) {
    case "not_found":
      return page(
        "Invalid link",
        "This link is not valid",
        "Check that you copied all of it. If you did, the request has been deleted or the link is no longer in use.",
      );
    case "unauthorized":
      return page("Sign-in needed", "Sign in to see this request", "Once you have, open your link again.", login);
    case "forbidden":
      return page("Not allowed", "You cannot decide this here", showText(message), login);
    default:
      return page("Error", "This did not work", showText(message));
  }
}
