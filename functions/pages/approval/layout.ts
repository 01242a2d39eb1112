import { html, raw } from "hono/html";
import { toBase64 } from "../../../shared/util/bytes.ts";
import { sha256 } from "../../../shared/util/crypto.ts";
import type { Problem } from "../../../shared/util/problem.ts";
import type { ApiContext } from "../../http/context.ts";
import { pageHeaders } from "../headers.ts";
import { styles } from "./styles.ts";

export type Html = ReturnType<typeof html>;
export type Tone = "good" | "bad" | "warn" | "plain";

export interface Page {
  title: string;
  tool?: string;
  tone: Tone;
  status: string;
  body: Html;
  footer?: Html;
}

export const notice = (tone: Tone, headline: string, detail?: Html | string): Html =>
  html`<p class="notice ${tone}" ${tone === "bad" && html`role="alert"`}><b>${headline}</b> ${detail}</p>`;

let stylesHash: string | undefined;

export async function respond(c: ApiContext, status: Problem["status"] | 200, page: Page): Promise<Response> {
  stylesHash ??= toBase64(await sha256(styles));
  return c.html(wholeDocument(page), status, pageHeaders(`style-src 'sha256-${stylesHash}'; form-action 'self'`));
}

const wholeDocument = ({ title, tool, tone, status, body, footer }: Page): Html => html`<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>${title}</title>
    <style>${raw(styles)}</style>
  </head>
  <body>
    <main>
      <header><p class="status ${tone}">${status}</p>${tool && html`<code>${tool}</code>`}</header>
      ${body}
    </main>
    ${footer && html`<footer>${footer}</footer>`}
  </body>
</html>`;
