import { requiredVariable } from "../../webhooks/sender.ts";
import type { Notification, Notifier } from "../notifier.ts";
import { summarize } from "./summary.ts";

/** Posts to a Slack incoming webhook, whose address is in the variable `urlEnv`. Everyone in the channel gets the link. */
export function slack({ urlEnv }: { urlEnv: string }): Notifier {
  const notifier: Notifier = async (notification, { env, signal }) => {
    const url = requiredVariable(env, urlEnv);
    if (!URL.canParse(url)) throw new Error(`${urlEnv} is not a URL.`);
    const headers = { "Content-Type": "application/json" };
    const body = JSON.stringify(messageFor(notification));
    const response = await fetch(url, { method: "POST", headers, body, redirect: "manual", signal });
    const answer = await response.text();
    if (!response.ok) throw new Error(`Slack answered ${response.status}: ${answer.slice(0, 100)}`);
  };
  notifier.variables = [urlEnv];
  return notifier;
}

const inert = (text: string): string => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

/** Slack refuses a whole message if one text is empty or longer than 3,000 characters. */
function plain(lines: string[]) {
  const text = inert(lines.join("\n")).trim();
  const fitted = text.length > 2900 ? `${text.slice(0, 2900).replace(/&\w*$/, "").toWellFormed()}… (cut short)` : text;
  return fitted ? [{ type: "section", text: { type: "plain_text", text: fitted, emoji: false } }] : [];
}

/** The link is no button, because Slack reports each press of one to an endpoint that an incoming webhook lacks. */
function messageFor(notification: Notification) {
  const summary = summarize(notification);
  const link = { type: "mrkdwn", text: `*<${inert(notification.url)}|${summary.action}>*`, verbatim: true };
  return {
    text: summary.title,
    unfurl_links: false,
    unfurl_media: false,
    blocks: [
      { type: "header", text: { type: "plain_text", text: summary.title, emoji: false } },
      ...[summary.about, summary.arguments, summary.terms].flatMap(plain),
      { type: "section", text: link },
    ],
  };
}
