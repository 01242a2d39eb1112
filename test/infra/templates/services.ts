import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

/** A loopback service. `handle` gives `[status, JSON]`, or nothing to drop the connection. */
async function serve(handle) {
  const server = createServer(async (request, response) => {
    const { method, headers } = request;
    const answer = await handle({
      method,
      headers,
      url: new URL(request.url, "http://host"),
      body: await text(request),
    });
    if (answer) response.writeHead(answer[0], { "content-type": "application/json" }).end(JSON.stringify(answer[1]));
    else response.destroy();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${server.address().port}`, close: () => server.close().closeAllConnections() };
}

/** Stripe's charges and refunds: form-encoded requests, error objects, and a replay for each idempotency key. */
export async function startStripe(key) {
  const charges = new Map();
  const refunds = [];
  const replays = new Map();
  const refuse = (status, code, message) => [status, { error: { type: "invalid_request_error", code, message } }];

  function refund(form) {
    const charge = charges.get(form.get("charge"));
    const amount = Number(form.get("amount"));
    if (amount > charge.amount - charge.amount_refunded)
      return refuse(400, "amount_too_large", "The refund is greater than the unrefunded amount.");
    charge.amount_refunded += amount;
    refunds.push({ charge: charge.id, amount });
    return [
      200,
      { id: `re_${refunds.length}`, object: "refund", amount, currency: charge.currency, status: "succeeded" },
    ];
  }

  const stripe = {
    /** So many refunds' answers are lost on the way back. */
    answersToLose: 0,
    addCharge(fields) {
      const id = `ch_${charges.size + 1}`;
      const usual = { object: "charge", amount: 200_00, amount_refunded: 0, currency: "usd", status: "succeeded" };
      charges.set(id, { id, created: 1_790_000_000, ...usual, ...fields });
      return id;
    },
    refundsOf: (id) => refunds.filter(({ charge }) => charge === id).map(({ amount }) => amount),
    ...(await serve(({ method, url, headers, body }) => {
      if (headers.authorization !== `Bearer ${key}`) return refuse(401, undefined, "Invalid API Key provided.");
      if (method === "POST" && url.pathname === "/v1/refunds") {
        const idempotencyKey = headers["idempotency-key"];
        const answer = (idempotencyKey && replays.get(idempotencyKey)) ?? refund(new URLSearchParams(body));
        replays.set(idempotencyKey, answer);
        return stripe.answersToLose-- > 0 ? undefined : answer;
      }
      if (url.pathname === "/v1/charges") {
        const customer = url.searchParams.get("customer");
        const data = [...charges.values()].filter((charge) => !customer || charge.customer === customer);
        return [200, { object: "list", data, has_more: false }];
      }
      const charge = charges.get(url.pathname.replace("/v1/charges/", ""));
      return charge ? [200, charge] : refuse(404, "resource_missing", "No such charge.");
    })),
  };
  return stripe;
}

/** A Slack incoming webhook. */
export async function startSlack() {
  const posts = [];
  return { posts, ...(await serve(({ body }) => posts.push(body) && [200, "ok"])) };
}

/** The routes of GitHub's REST API that change an issue. */
export async function startGitHub(token) {
  const changes = [];
  const routes = {
    "POST /labels": [200, ({ labels }) => Array.isArray(labels)],
    "POST /comments": [201, ({ body }) => typeof body === "string"],
    "PATCH ": [200, ({ state_reason }) => ["completed", "not_planned", "duplicate", "reopened"].includes(state_reason)],
  };
  const service = await serve(({ method, url, headers, body }) => {
    if (!headers["user-agent"]) return [403, { message: "Please make sure your request has a User-Agent header." }];
    if (headers.authorization !== `Bearer ${token}`) return [401, { message: "Bad credentials" }];
    const [, repository, issue, part] = /^\/repos\/([^/]+\/[^/]+)\/issues\/(\d+)(.*)$/.exec(url.pathname) ?? [];
    const [status, isValid] = routes[`${method} ${part}`] ?? [];
    if (!status) return [404, { message: "Not Found" }];
    if (!isValid(JSON.parse(body))) return [422, { message: "Validation Failed" }];
    changes.push({ issue: `${repository}#${issue}`, ...JSON.parse(body) });
    return [status, {}];
  });
  return { changes, ...service };
}
