import { call } from "toolround/testing";
import { describe, expect, it } from "vitest";
import * as z from "zod";
import { openShop } from "../../../scenarios/approvals-fixtures.ts";
import { awkward, everyField, pendingRefund } from "./examples.ts";

const approve = { decision: "approve" };

describe("the approval page", () => {
  it("says who asked and where, what the tool does, the arguments and the deadline", async () => {
    const shop = await pendingRefund({ rule: { expiresIn: "3d" } });
    const page = await shop.page();
    const [{ expiresAt }] = (await shop.view()).approvals;
    for (const text of [
      ">ada<",
      ">test<",
      ">refund<",
      "Refund an order.",
      ">7<",
      'value="100"',
      "In 3 days",
      expiresAt,
    ])
      expect(page).toContain(text);
  });

  it("is neither framed, cached nor named in a referrer, in any state", async () => {
    const shop = await pendingRefund();
    const responses = [
      await shop.visit(),
      await shop.submit({}),
      await shop.submit(approve),
      await shop.visit("/approve/x"),
    ];
    expect(responses.map(({ status }) => status)).toEqual([200, 400, 200, 404]);
    for (const { headers } of responses)
      expect(Object.fromEntries(headers)).toMatchObject({
        "content-type": expect.stringMatching(/^text\/html; charset=utf-8$/i),
        "content-security-policy": expect.stringMatching(
          /^default-src 'none'; style-src 'sha256-[^ ]+';.*frame-ancestors 'none'/,
        ),
        "x-frame-options": "DENY",
        "cache-control": "no-store",
        "referrer-policy": "no-referrer",
      });
  });

  it("shows long and nested arguments in full, as text, with hidden characters spelled out", async () => {
    const shop = openShop({
      tool: { description: "<img src=x>", parameters: z.looseObject({}) },
      rule: { editable: [] },
    });
    const long = `${"word ".repeat(20_000)}the end`;
    const input = {
      long,
      "<i>\u200B": [{ to: "<script>\u202E\u{E0041}" }],
      blank: "a\u00A0b\u3164",
      family: "👨‍👩‍👧 ❤️",
    };
    await shop.ask([call("refund", input)], { user: "<u>ada" });
    const page = await shop.page();
    for (const text of [long, "&lt;script&gt;", "U+202E U+E0041", "U+200B", "U+00A0", "U+3164", input.family])
      expect(page).toContain(text);
    expect(page).toContain("There are hidden characters.");
    expect(page).not.toMatch(/<script|<img|<u>|\u202E|\u200B|\u{E0041}/u);
  });

  it.each([
    [
      "approved",
      (shop) => shop.submit({ ...approve, "field.amount": "60" }),
      /Approved by.*finance.*has run.*100.*Changed to.*60/s,
    ],
    [
      "denied",
      (shop) => shop.submit({ decision: "deny", reason: "Too <late>" }),
      /Denied by.*not let through.*Too &lt;late&gt;/s,
    ],
    ["expired", (shop) => shop.app.advance("7d"), /Expired.*The deadline passed/s],
    ["withdrawn", (shop) => shop.app.cancel({ user: "ada" }), /Withdrawn by.*The operator/s],
  ])("shows the record of one that was %s, with no form", async (_, happen, record) => {
    const shop = await pendingRefund();
    await happen(shop);
    await shop.app.settle();
    expect(await shop.page()).toMatch(record);
    expect(await shop.page()).not.toContain("<form");
    expect(await (await shop.submit(approve)).text()).toContain("This changed nothing.");
  });

  it.each(["", "x", "a.b~~00", "%E0%A4%A", "a/b", "x".repeat(5000)])("calls a bad link invalid (%#)", async (token) => {
    const response = await openShop().visit(`/approve/${token}`);
    expect([response.status, await response.text()]).toEqual([404, expect.stringContaining("This link is not valid")]);
  });

  it.each([
    ["no decision", {}, 400],
    ["two decisions", "decision=deny&decision=approve", 400],
    ["too long a reason", { ...approve, reason: "x".repeat(2001) }, 400],
    ["a misnamed field", { ...approve, amount: "60" }, 422],
    ["a field that is not editable", { ...approve, "field.order": "8" }, 422],
    ["a field twice", "decision=approve&field.amount=100&field.amount=60", 422],
    ...["", "1,5", "0x10", "-5", "9007199254740993"].map((text) => [
      `the amount "${text}"`,
      { ...approve, "field.amount": text },
      422,
    ]),
    ["too large a body", { ...approve, reason: "x".repeat(3_000_000) }, 413],
  ])("decides nothing on %s", async (_, fields, status) => {
    const shop = await pendingRefund();
    expect((await shop.submit(fields)).status).toBe(status);
    expect((await shop.view()).approvals).toMatchObject([{ status: "pending" }]);
  });

  it("takes a multipart form, and refuses JSON", async () => {
    const shop = await pendingRefund();
    const json = { method: "POST", body: JSON.stringify(approve), headers: { "content-type": "application/json" } };
    expect((await shop.visit(shop.link(), json)).status).toBe(415);
    const body = new FormData();
    body.set("decision", "approve");
    expect((await shop.visit(shop.link(), { method: "POST", body })).status).toBe(200);
  });

  it("denies whatever is in the fields", async () => {
    const shop = await pendingRefund();
    await shop.submit({ decision: "deny", "field.amount": "lots" });
    expect((await shop.view()).approvals).toMatchObject([{ status: "denied" }]);
  });

  it("puts the codes of hidden characters in an input, and the characters back in an edit", async () => {
    const shop = await everyField({ title: "5\u00A0kg\u202E" });
    expect(await shop.page()).toContain('value="5[U+00A0]kg[U+202E]"');
    await shop.submit({ ...approve, "field.title": "6[U+00A0]kg [U+0041]" });
    await shop.app.settle();
    expect(shop.runs).toMatchObject([{ title: "6\u00A0kg [U+0041]" }]);
  });

  it("explains an argument that cannot be edited with its description", async () => {
    const parameters = z.object({ order: z.string(), amount: z.number().describe("In cents.") });
    expect(await (await pendingRefund({ tool: { parameters }, rule: { editable: [] } })).page()).toContain("In cents.");
  });

  it.each([
    ["a\r\nb", "a\r\nb\r\nc"],
    ["a\nb", "a\nb\nc"],
  ])("keeps the line endings of %j when it is edited", async (body, expected) => {
    const shop = await everyField({ body });
    await shop.submit({ ...approve, "field.body": "a\r\nb\r\nc" });
    await shop.app.settle();
    expect(shop.runs).toMatchObject([{ ...awkward, body: expected }]);
  });
});
