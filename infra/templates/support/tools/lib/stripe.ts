import Stripe from "stripe";
import { type Caller, type Env, OutcomeUnknownError, variable } from "toolround";

export const forCustomers = {
  always: true,
  // Your backend names the customer in the `Toolround-User` header, so neither they nor the model can pick another.
  available: (_: Env, caller: Caller) => caller.kind === "user" && caller.id.startsWith("cus_"),
  setup(env: Env) {
    const key = variable(env, "STRIPE_SECRET_KEY");
    if (!key) throw new Error("STRIPE_SECRET_KEY is not set.");
    return new Stripe(key);
  },
};

/** Another customer's payment looks like one that does not exist. */
export async function ownPayment(stripe: Stripe, caller: Caller, id: string) {
  const charge = await stripe.charges.retrieve(id).catch((error) => {
    if (error.code !== "resource_missing") throw error;
  });
  if (charge?.customer !== caller.id) throw new Error("This customer has no such payment.");
  return charge;
}

/** With no clear refusal from Stripe the money may have moved, so another try must go to a manager. */
export function rethrow(error: Stripe.errors.StripeError): never {
  throw error.statusCode && error.statusCode <= 404 ? error : new OutcomeUnknownError(error.message);
}
