import { once } from "node:events";
import { createServer } from "node:http";
import { exportJWK, generateKeyPair, SignJWT, UnsecuredJWT } from "jose";
import { call } from "toolround/testing";
import { describe, expect, it, onTestFinished } from "vitest";
import { plainTool, refundTool } from "../scenarios/fixtures.ts";
import { createApi } from "../support/api.ts";
import { lastResults, lastRole } from "../support/transcript.ts";

const secret = "a shared secret of at least 32 bytes";
const jwt = { issuer: "https://issuer.test", audience: "help", secretEnv: "JWT_SECRET" };
const valid = () => ({ iss: jwt.issuer, aud: jwt.audience, sub: "ann", exp: Math.floor(Date.now() / 1000) + 600 });
const sign = (claims = {}, key = new TextEncoder().encode(secret), alg = "HS256") =>
  new SignJWT({ ...valid(), ...claims }).setProtectedHeader({ alg }).sign(key);
const bearer = async (token) => ({ authorization: `Bearer ${await token}` });

function start(config = {}) {
  const tools = { who: plainTool((_, { caller }) => caller), refund: refundTool({ approval: true }).tool };
  const model = (request) =>
    lastRole(request) === "results"
      ? lastResults(request)[0]
      : JSON.stringify(request.entries).includes("Refund")
        ? call("refund", { order: "1" })
        : call("who");
  return createApi({ tools, model, config: { auth: { jwt }, ...config }, env: { JWT_SECRET: secret } });
}

describe("credentials", () => {
  it.each([
    ["none", () => ""],
    ["a wrong key", () => "test-kez"],
    ["the key twice over", () => "test-keytest-key"],
    ["another issuer's token", () => sign({ iss: "https://other.test" })],
    ["a token for another audience", () => sign({ aud: "other" })],
    ["an expired token", () => sign({ exp: 1000 })],
    ["a token that never expires", () => sign({ exp: undefined })],
    ["a token without a subject", () => sign({ sub: undefined })],
    ["a subject with a line feed", () => sign({ sub: "a\nb" })],
    ["another secret's token", () => sign({}, new Uint8Array(32))],
    ["an unsigned token", () => new UnsecuredJWT(valid()).encode()],
  ])("are refused: %s", async (_, token) => {
    const api = start();
    for (const path of ["/v1/conversations", "/v1/conversations/c", "/v1/approvals", "/v1/tools"]) {
      const response = await api.fetch(path, { headers: await bearer(token()) });
      expect([response.status, response.headers.get("www-authenticate")]).toEqual([401, "Bearer"]);
    }
  });

  it("reach tools as the caller, with the listed claims and no token", async () => {
    const api = start();
    const headers = await bearer(sign({ tenant: "acme", access_token: "do not keep" }));
    const view = await api.say("c", "Who am I?", headers);
    expect(JSON.parse(view.text)).toEqual({
      kind: "user",
      id: "ann",
      owner: "jwt:https://issuer.test#ann",
      claims: { tenant: "acme" },
    });
    const stored = JSON.stringify([await api.app.store.log.read({ owner: view.owner, id: "c" }, 0), api.app.logs]);
    expect(stored).not.toContain("do not keep");
    expect(stored).not.toContain(headers.authorization.slice(-20));
    expect(JSON.parse((await api.say("c", "Who am I?", { "toolround-user": "bob" })).text)).toEqual({
      kind: "user",
      id: "bob",
      owner: "user:bob",
    });
  });

  it("are checked against a key set, whose outage is not the caller's fault", async () => {
    const { privateKey, publicKey } = await generateKeyPair("ES256");
    const keys = JSON.stringify({ keys: [await exportJWK(publicKey)] });
    const server = createServer(({ url }, response) => response.writeHead(url === "/keys" ? 200 : 500).end(keys));
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => server.close().closeAllConnections());
    const statusWith = async (path, token) =>
      (
        await start({
          auth: { jwt: { ...jwt, secretEnv: undefined, jwksUrl: `http://127.0.0.1:${server.address().port}${path}` } },
        }).fetch("/v1/tools", { headers: await bearer(token) })
      ).status;
    expect(await statusWith("/keys", sign({}, privateKey, "ES256"))).toBe(200);
    expect(await statusWith("/keys", sign({}, (await generateKeyPair("ES256")).privateKey, "ES256"))).toBe(401);
    expect(await statusWith("/keys", sign({}, new TextEncoder().encode(keys)))).toBe(401);
    expect(await statusWith("/down", sign({}, privateKey, "ES256"))).toBe(503);
  });
});

describe("an end user", () => {
  const ann = { "toolround-user": "ann" };
  const bob = { "toolround-user": "bob" };

  it("can neither reach, take nor detect another's conversation or approval", async () => {
    const api = start();
    const { approvals, owner } = await api.say("c", "Refund", ann);
    for (const [method, path] of [
      ["GET", ""],
      ["GET", "/events"],
      ["POST", "/cancel"],
      ["POST", "/retry"],
      ["DELETE", ""],
    ]) {
      const answerFor = (id) => api.json(`/v1/conversations/${id}${path}`, { method, headers: bob });
      expect(await answerFor("c")).toEqual({ ...(await answerFor("unused")), status: 404 });
    }
    expect(
      (await api.fetch(`/v1/approvals/${approvals[0].id}`, { json: { decision: "approve" }, headers: bob })).status,
    ).toBe(404);
    expect((await api.fetch(`/v1/conversations/c?owner=${owner}`, { headers: bob })).status).toBe(403);
    for (const path of ["/v1/conversations", "/v1/approvals"])
      expect((await api.json(path, { headers: bob })).items).toEqual([]);

    expect((await api.say("c", "Mine", bob)).messages[0].text).toBe("Mine");
    expect(await api.json(`/v1/conversations/c?owner=${owner}`)).toMatchObject({
      owner,
      status: "waiting",
      title: "Refund",
    });
  });

  it("cannot act as someone else", async () => {
    const api = start();
    expect((await api.fetch("/v1/tools", { headers: { ...(await bearer(sign())), ...bob } })).status).toBe(403);
    await api.say("c", "Hi");
    await api.say("d", "Hi", await bearer(sign()));
    for (const user of ["operator", "ann", "jwt:https://issuer.test#ann"])
      expect((await api.json("/v1/conversations", { headers: { "toolround-user": user } })).items).toEqual([]);
  });

  it("reaches the default agent and public ones, and cannot tell a private one from none", async () => {
    const api = start({ agents: { shop: { public: true }, admin: {} } });
    expect(await api.say("a", { text: "Hi", agent: "shop" }, ann)).toMatchObject({ agent: "shop", status: "idle" });
    expect((await api.say("b", { text: "Hi", agent: "admin" }, ann)).detail).toBe(
      'There is no agent "admin". Use one of: default, shop.',
    );
    expect((await api.json("/v1/agents", { headers: ann })).items.map(({ name }) => name)).toEqual(["default", "shop"]);
  });
});

describe("a deployment", () => {
  const preflight = {
    method: "OPTIONS",
    headers: { authorization: "", origin: "https://shop.test", "access-control-request-method": "POST" },
  };
  const allowedBy = async (api, init) =>
    (await api.fetch("/v1/conversations/c/messages", init)).headers.get("access-control-allow-origin");

  it("allows no other origin until it is listed", async () => {
    expect(await allowedBy(start(), preflight)).toBeNull();
    const api = start({ cors: { origins: ["https://shop.test"] } });
    expect(await allowedBy(api, preflight)).toBe("https://shop.test");
    expect(await allowedBy(api, { json: {}, headers: { origin: "https://shop.test" } })).toBe("https://shop.test");
    expect(await allowedBy(api, { json: { text: "Hi" }, headers: { origin: "https://other.test" } })).toBeNull();
  });

  it.each([
    [{ env: { TOOLROUND_API_KEY: " " } }, "TOOLROUND_API_KEY"],
    [{ env: { TOOLROUND_SECRET: undefined } }, "TOOLROUND_SECRET"],
    [{ config: { auth: { jwt } } }, "JWT_SECRET"],
    [{ config: { model: undefined } }, "TOOLROUND_MODEL"],
    [{ config: { model: "anthropic/claude" }, providers: { anthropic: {} } }, "ANTHROPIC_API_KEY"],
    [{ config: { model: "offline/rules" } }, "provider of offline/rules"],
  ])("refuses requests and names what it lacks (%#)", async (options, missing) => {
    const api = createApi(options);
    for (const answer of [await api.json("/health"), await api.say("c", "Hi")])
      expect(answer).toMatchObject({ status: 503, code: "not_configured", detail: expect.stringContaining(missing) });
  });
});
