import { html } from "hono/html";
import type { Notifier } from "../notifier.ts";
import { summarize } from "./summary.ts";

const warning = "This link is yours alone: do not forward it.";

/** Sends through the `EMAIL` binding on Cloudflare, and through SES on AWS. `from` must be verified there. */
export function email({ from, to }: { from: string; to: string }): Notifier {
  const notifier: Notifier = async (notification, { sendEmail }) => {
    if (!sendEmail) throw new Error('This deployment cannot send e-mail. Add a send_email binding named "EMAIL".');
    const summary = summarize(notification);
    const { title, about, terms, action } = summary;
    const indented = summary.arguments.map((line) => `  ${line}`);
    const paragraphs = [[`${action}:`, notification.url], about, indented, terms, [warning]];
    const text = paragraphs.flatMap((lines) => lines.join("\n") || []).join("\n\n");
    await sendEmail({ from, to, subject: title, text, html: String(asHtml(summary, notification.url)) });
  };
  notifier.sender = from;
  return notifier;
}

/** Many mail programs drop style sheets, so the styles are inline. */
const asHtml = ({ title, about, terms, action, arguments: lines }: ReturnType<typeof summarize>, url: string) =>
  html`<div style="max-width:560px;font:16px/1.5 system-ui,sans-serif">
<h1 style="font-size:20px">${title}</h1>
${about.map((line) => html`<p>${line}</p>`)}
${lines.length > 0 && html`<pre style="padding:12px;border:1px solid #c5cad4;border-radius:8px;white-space:pre-wrap">${lines.join("\n")}</pre>`}
<p>${terms.map((line) => html`${line}<br>`)}</p>
<p><a href="${url}" style="display:inline-block;padding:12px 20px;border-radius:8px;background:#3d46d4;color:#fff;font-weight:600;text-decoration:none">${action}</a></p>
<p style="font-size:13px">${warning}</p>
</div>`;
