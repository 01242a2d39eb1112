import { SignJWT } from "jose";
import { question } from "toolround";
import { call } from "toolround/testing";
import * as z from "zod";
import { formPost, openShop } from "../../../scenarios/approvals-fixtures.ts";
import { plainTool } from "../../../scenarios/fixtures.ts";

const everyKind = z.object({
  title: z.string().describe("Shown to the customer."),
  body: z.string(),
  count: z.int().min(1),
  price: z.number().nullable(),
  urgent: z.boolean(),
  speed: z.enum(["standard", "express"]),
  extras: z.array(z.enum(["wrap", "card", "insure"])),
  due: z.iso.date(),
  address: z.object({ city: z.string(), lines: z.array(z.json()) }),
  note: z.string().optional(),
  weight: z.number().optional(),
});

/** Values that a careless form would change on their way through a browser. */
export const awkward = {
  title: " pay \u202Eevil\u200B\0 ",
  body: "\nfirst\r\nsecond\rthird\n</textarea><b>&amp;\uD800",
  count: 2,
  price: null,
  urgent: false,
  speed: "express",
  extras: ["card", "wrap"],
  due: "2027-03-01",
  address: { city: "Łódź", lines: ["ul. Piotrkowska 1", ""] },
};

/** A pending call with an editable field of every kind. */
export async function everyField(changes = {}) {
  const shop = openShop({ tool: { parameters: everyKind }, rule: { editable: Object.keys(everyKind.shape) } });
  await shop.ask([call("refund", { ...awkward, ...changes })]);
  return shop;
}

export const bookingForm = {
  type: "object",
  properties: {
    seats: { type: "integer", title: "Seats", minimum: 1 },
    room: {
      type: "string",
      title: "Room",
      oneOf: [
        { const: "a", title: "Atrium" },
        { const: "t", title: "Terrace" },
      ],
    },
    remind: { type: "boolean", title: "Send a reminder", default: true },
    wishes: { type: "string", title: "Wishes", description: "Allergies, for instance." },
  },
  required: ["seats", "room"],
};

/** A pending question for `finance`. The tool's result is the answer that it got. */
export async function asked(init) {
  const execute = (_, { answer }) => answer ?? question({ approvers: ["finance"], ...init });
  const shop = openShop({ tools: { book_table: plainTool(execute, { description: "Book a table." }) } });
  await shop.ask([call("book_table")]);
  return shop;
}

export async function pendingRefund(options = {}) {
  const shop = openShop(options);
  await shop.ask();
  return shop;
}

const jwt = { issuer: "https://id.test", audience: "approvals", secretEnv: "STAFF_SECRET" };
const env = { STAFF_SECRET: "a-secret-of-thirty-two-characters" };

export const tokenFor = (claims, secret = env.STAFF_SECRET) =>
  new SignJWT({ sub: "u1", iss: jwt.issuer, aud: jwt.audience, exp: 2 ** 33, ...claims })
    .setProtectedHeader({ alg: "HS256" })
    .sign(Buffer.from(secret));

/** A pending refund whose page requires sign-in. */
export async function guarded({ finance = { identities: ["Mia@shop.test", "u42"] }, ...options } = {}) {
  let link = "";
  const signIn = { header: "X-Assertion", cookie: "session", loginUrl: "https://id.test/login", jwt };
  const approvers = { finance: { ...finance, notify: ({ url }) => (link = url) } };
  const shop = await pendingRefund({ env, config: { approvers, approvalPage: { signIn } }, ...options });
  const approval = async () => (await shop.view()).approvals[0];
  link ||= (await approval()).url;
  return {
    shop: { ...shop, link: () => link },
    approval,
    get: (headers) => shop.visit(link, { headers }),
    post: (headers) => shop.visit(link, formPost({ decision: "approve" }, headers)),
  };
}
