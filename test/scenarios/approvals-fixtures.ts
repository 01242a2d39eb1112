import { call } from "toolround/testing";
import { textOf } from "../../shared/conversation/content.ts";
import { createApi } from "../support/api.ts";
import { lastResults, lastRole, wordsOf } from "../support/transcript.ts";
import { refundTool } from "./fixtures.ts";

export const asAda = { "toolround-user": "ada" };
export const refund100 = call("refund", { order: "7", amount: 100 });

/** Makes the calls that a message spells out as JSON. To anything else, it repeats what it was last told. */
function obliging(request) {
  if (lastRole(request) === "results") return lastResults(request).join("\n");
  const text = textOf(request.entries.findLast(({ role }) => role === "user").parts);
  return text.startsWith("[") ? JSON.parse(text) : `Re: ${text}`;
}

/** A form as a script posts it, with no credentials. */
export const formPost = (fields, headers = {}) => ({ method: "POST", body: new URLSearchParams(fields), headers });

/**
 * The API of a shop whose refunds are for `finance` to approve, and whose customer is Ada. Rounds run only when a helper
 * here, or the test, settles the app. `rule` and `tool` are laid over the refund tool's own.
 */
export function openShop({ rule = {}, tool = {}, config = {}, tools = {}, ...options } = {}) {
  const notifications = [];
  const approval = { approvers: ["finance"], editable: ["amount"], ...rule };
  const refund = refundTool({ approval, ...tool });
  const approvers = { finance: { notify: (notification) => notifications.push(notification) } };
  const api = createApi({
    paused: true,
    model: obliging,
    tools: { refund: refund.tool, ...tools },
    config: { approvers, ...config },
    ...options,
  });
  const { app, http } = api;

  const shop = {
    ...api,
    notifications,
    runs: refund.runs,
    amounts: () => refund.runs.map(({ amount }) => amount),
    /** Deploys the same tool with these fields changed. */
    redeployTool: (changes) => app.redeploy({ tools: { refund: { ...refund.tool, ...changes }, ...tools } }),
    redeployConfig: (changes) => app.redeploy({ config: { approvers, ...config, ...changes } }),

    /** Has the model make these calls for Ada, and gives the conversation as the operator sees it. */
    ask: (calls = [refund100], message = {}) => app.send(JSON.stringify(calls), { user: "ada", ...message }),
    chat: (text) => app.send(text, { user: "ada" }),
    async view() {
      await app.settle();
      return app.view({ user: "ada" });
    },
    /** All the text of the model's latest request. */
    heard: () => wordsOf(app.model.requests.at(-1)),

    link: () => notifications.at(-1).url,
    visit: (link = shop.link(), init = {}) => http.request(link, init),
    page: async (link = shop.link()) => (await shop.visit(link)).text(),
    submit: (fields, link = shop.link()) => shop.visit(link, formPost(fields)),
    decide: ({ id }, json, headers = {}) => api.fetch(`/v1/approvals/${id}`, { json, headers }),
  };
  return shop;
}
