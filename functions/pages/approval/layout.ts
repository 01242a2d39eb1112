import { html, raw } from "hono/html";
import { toBase64 } from "../../../shared/util/bytes.ts";
import { sha256 } from "../../../shared/util/crypto.ts";
import type { Problem } from "../../../shared/util/problem.ts";
import type { ApiContext } from "../../http/context.ts";
import { styles } from "./styles.ts";

export type Html = ReturnType<typeof html>;
export type Tone = "good" | "bad" | "warn" | "plain";

export interface Page {
  title: string;
  tone: Tone;
  status: string;
  body: Html;
  footer?: Html;
}

export const notice = (tone: Tone, headline: string, detail?: Html | string): Html =>
  html`<p class="notice ${tone}" ${tone === "bad" && html`role="alert"`}><b>${headline}</b> ${detail}</p>`;

let stylesHash: string | undefined;

/** The address is a secret, so the page loads nothing, names itself to nobody, and is neither framed nor kept. */
export async function respond(c: ApiContext, status: Problem["status"] | 200, page: Page): Promise<Response> {
  stylesHash ??= toBase64(await sha256(styles));
  const policy = `default-src 'none'; style-src 'sha256-${stylesHash}'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'`;
  return c.html(wholeDocument(page), status, {
    "Content-Security-Policy": policy,
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Frame-Options": "DENY",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex, nofollow",
    "Cross-Origin-Opener-Policy": "same-origin",
  });
}

const wholeDocument = ({ title, tone, status, body, footer }: Page): Html => html`<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>${title}</title>
    <style>${raw(styles)}</style>
  </head>
  <body>
    <main><p class="status ${tone}">${status}</p>${body}</main>
    ${footer && html`<footer>${footer}</footer>`}
  </body>
</html>`;
