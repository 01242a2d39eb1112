import { expect, test } from "vitest";
import { configSource } from "../../support/project.ts";
import { failureOf } from "./load.ts";

const jwt = 'jwt: { secretEnv: "JWT_SECRET", issuer: "https://id.example.com", audience: "shop" }';
const ownJwt = `approvalPage: { signIn: { ${jwt} } }`;

test.each([
  ["has no way to verify a token", "approvalPage: { signIn: {} }", "approvalPage.signIn needs a `jwt`"],
  ["borrows auth.jwt", `approvalPage: { signIn: {} }, auth: { ${jwt} }`, "It loaded."],
  ["would admit nobody to a link", `${ownJwt}, approvers: { mia: { notify() {} } }`, "approvers.mia: with"],
  ["knows who may use a link", `${ownJwt}, approvers: { mia: { notify() {}, identities: ["mia"] } }`, "It loaded."],
  ["has an approver who gets no link", `${ownJwt}, approvers: { mia: {} }`, "It loaded."],
])("a build whose sign-in %s", async (_, fields, outcome) => {
  expect(await failureOf({ "toolround.config.ts": configSource(fields) })).toContain(outcome);
});
