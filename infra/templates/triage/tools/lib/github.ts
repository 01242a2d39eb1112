import { type Caller, type Env, OutcomeUnknownError, type ToolContext, variable } from "toolround";

/** Ends each of the bot's comments, unseen, so that it knows them whichever account posts them. */
export const signature = "<!-- toolround -->";

/** A conversation is named after its issue. The tools read that name back, so the model cannot choose another issue. */
export const conversationOf = (repository: string, issue: number) => `${repository.replace("/", ":")}:${issue}`;

/** Only for the webhook, since other callers name their own conversations. */
export const forWebhook = { always: true, available: (_: Env, caller: Caller) => caller.owner === "webhook:github" };

export async function change({ conversation, env, signal }: ToolContext, method: string, path: string, body: object) {
  const token = variable(env, "GITHUB_TOKEN");
  if (!token) throw new Error("GITHUB_TOKEN is not set.");
  const [owner, repository, issue] = conversation.id.split(":");
  const response = await fetch(`https://api.github.com/repos/${owner}/${repository}/issues/${issue}${path}`, {
    method,
    headers: { Authorization: `Bearer ${token}`, "Content-Type": "application/json", "User-Agent": "toolround-triage" },
    body: JSON.stringify(body),
    // A followed redirect would turn the change into a GET that succeeds.
    redirect: "manual",
    signal,
  }).catch(() => undefined);
  if (!response || response.status >= 500) throw new OutcomeUnknownError("GitHub gave no clear answer");
  if (!response.ok) throw new Error(`GitHub answered ${response.status}: ${await response.text()}`);
  return { done: true };
}
