import { describe, expect, it } from "vitest";
import { guarded, tokenFor } from "./examples.ts";

const cookieFor = async (claims, secret = undefined) => ({ cookie: `a=b; session=${await tokenFor(claims, secret)}` });

describe("sign-in on the approval page", () => {
  it.each([
    ["nobody", async () => ({}), 401],
    ["an expired token", () => cookieFor({ sub: "u42", exp: 1 }), 401],
    ["another's signature", () => cookieFor({ sub: "u42" }, "x".repeat(32)), 401],
    ["another audience", () => cookieFor({ sub: "u42", aud: "shop" }), 401],
    ["someone to whom the link was forwarded", () => cookieFor({ email: "bob@shop.test" }), 403],
    ["an unverified address", () => cookieFor({ email: "mia@shop.test", email_verified: false }), 403],
  ])("shows nothing to %s, and takes no decision", async (_, headersOf, status) => {
    const { get, post, approval } = await guarded();
    for (const response of [await get(await headersOf()), await post(await headersOf())]) {
      const page = await response.text();
      expect(response.status).toBe(status);
      expect(page).toContain('href="https://id.test/login"');
      expect(page).not.toContain("refund");
    }
    expect((await approval()).status).toBe("pending");
  });

  it.each([
    ["mia@shop.test", () => cookieFor({ email: "MIA@shop.test" })],
    ["u42", async () => ({ "x-assertion": await tokenFor({ sub: "u42" }) })],
  ])("records that %s decided, for the operator and not for the customer", async (identity, headersOf) => {
    const { shop, post, approval } = await guarded();
    expect((await post(await headersOf())).status).toBe(200);
    const { id, decision } = await approval();
    expect(decision).toMatchObject({ by: "approver:finance", identity });
    expect(
      (await shop.json(`/v1/approvals/${id}`, { headers: { "toolround-user": "ada" } })).decision,
    ).not.toHaveProperty("identity");
  });

  it("lets nobody use the link of an approver who has no identities", async () => {
    const { post } = await guarded({ finance: {} });
    expect((await post(await cookieFor({ sub: "u42" }))).status).toBe(403);
  });

  it("lets only the requester use the requester's link", async () => {
    const { post } = await guarded({ tool: { approval: true } });
    expect((await post(await cookieFor({ sub: "u42" }))).status).toBe(403);
    expect((await post(await cookieFor({ sub: "ada" }))).status).toBe(200);
  });

  it.each([
    [{ "sec-fetch-site": "cross-site" }, 403],
    [{ "sec-fetch-site": "same-site" }, 403],
    [{ origin: "null" }, 403],
    [{ origin: "https://other.test" }, 403],
    [{ "sec-fetch-site": "same-origin", origin: "null" }, 200],
    [{ origin: "https://toolround.test" }, 200],
  ])("answers a signed-in post with %j by %i", async (headers, status) => {
    const { post } = await guarded();
    expect((await post({ ...headers, ...(await cookieFor({ sub: "u42" })) })).status).toBe(status);
  });
});
