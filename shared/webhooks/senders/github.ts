import { toHex } from "../../util/bytes.ts";
import { hmacSha256, matchesSecret } from "../../util/crypto.ts";
import { digestOf, type Open, parsePayload } from "../payload.ts";
import { defineWebhook, type WebhookOptions } from "../sender.ts";
import { requiredHeader } from "../signature.ts";
import type { Webhook } from "../webhook.ts";

interface Account extends Open {
  login: string;
  type: string;
}

interface Post extends Open {
  id: number;
  body: string | null;
  html_url: string;
  user: Account;
}

interface Topic extends Post {
  number: number;
  title: string;
}

/** The fields that most bots need. Give `webhooks.github` a type argument for more. */
export interface GitHubPayload extends Open {
  action?: string;
  sender?: Account;
  repository?: Open & { id: number; full_name: string };
  issue?: Topic;
  pull_request?: Topic;
  comment?: Post;
  review?: Post;
}

export interface GitHubOptions<Payload> extends WebhookOptions<{ id: string; event: string; payload: Payload }> {
  /** Also hears what GitHub Apps do, your own included. */
  bots?: boolean;
  /** Accounts whose events are ignored, such as the one whose token your tools use. */
  ignore?: string[];
}

export function github<Payload = GitHubPayload>(options: GitHubOptions<Payload>): Webhook {
  return defineWebhook(options, {
    verify: async ({ headers, body }, secret) =>
      matchesSecret(requiredHeader(headers, "X-Hub-Signature-256"), `sha256=${toHex(await hmacSha256(secret, body))}`),

    async read(request) {
      const event = request.headers.get("X-GitHub-Event") ?? "";
      if (event === "ping") return { ignored: "It is a ping." };
      const payload = parsePayload<Payload & GitHubPayload>(request);
      const { sender, comment, review } = payload;
      if (sender?.type === "Bot" && !options.bots) return { ignored: "It comes from a bot." };
      if (options.ignore?.some((login) => login.toLowerCase() === sender?.login.toLowerCase()))
        return { ignored: "Its sender is ignored." };
      // X-GitHub-Delivery is unsigned, so a captured body could come again under any id.
      return {
        delivery: { id: await digestOf(request), event, payload },
        said: (comment ?? review)?.body ?? undefined,
      };
    },
  });
}
