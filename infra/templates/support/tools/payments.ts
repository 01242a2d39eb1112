import { defineTool } from "toolround";
import * as z from "zod";
import { forCustomers, ownPayment, rethrow } from "./lib/stripe.ts";

/** So much of one payment can be refunded without a manager. */
const limit = { cents: 50_00, currency: "usd" };

export const listPayments = defineTool({
  ...forCustomers,
  description: "List the customer's latest payments. Amounts are in the currency's smallest unit.",
  parameters: z.object({}),
  async execute(_, { deps: stripe, caller }) {
    const { data } = await stripe.charges.list({ customer: caller.id, limit: 20 });
    return data.map(({ id, created, description, status, currency, amount, amount_refunded }) => {
      return { id, date: new Date(created * 1000), description, status, currency, amount, amount_refunded };
    });
  },
});

export const refundPayment = defineTool({
  ...forCustomers,
  description: "Refund one of the customer's payments, in full or in part.",
  parameters: z.object({
    payment: z.string().regex(/^\w+$/).describe("An id from list_payments"),
    cents: z.int().positive().describe("The amount, in the currency's smallest unit"),
    reason: z.string().max(500),
  }),
  approval: {
    approvers: ["manager"],
    editable: ["cents"],
    expiresIn: "3d",
    async when({ payment, cents }, { deps: stripe, caller, state }) {
      const { id, currency, amount_refunded } = await ownPayment(stripe, caller, payment);
      // All requests for a payment add up, even simultaneous ones, so splitting a refund gains nothing.
      const total = await state.update<number>(id, (asked = 0) => Math.max(asked, amount_refunded) + cents);
      return currency !== limit.currency || Number(total) > limit.cents;
    },
  },
  async execute({ payment, cents, reason }, { deps: stripe, caller, idempotencyKey }) {
    const { id } = await ownPayment(stripe, caller, payment);
    const { status, amount, currency } = await stripe.refunds
      .create({ charge: id, amount: cents, metadata: { reason } }, { idempotencyKey })
      .catch(rethrow);
    return { status, amount, currency };
  },
});
