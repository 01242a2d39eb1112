import Stripe from "stripe";
import { type Caller, type Env, OutcomeUnknownError, variable } from "toolround";

/** Your backend names the customer in the `Toolround-User` header, so neither they nor the model can pick another. */
export const isCustomer = (_: Env, caller: Caller) => caller.kind === "user" && caller.id.startsWith("cus_");

export function connect(env: Env): Stripe {
  const key = variable(env, "STRIPE_SECRET_KEY");
  if (!key) throw new Error("STRIPE_SECRET_KEY is not set.");
  const { protocol, hostname, port } = new URL(variable(env, "STRIPE_API_URL") ?? "https://api.stripe.com");
  return new Stripe(key, {
    protocol: protocol === "http:" ? "http" : "https",
    host: hostname,
    port: port || 443,
    httpClient: Stripe.createFetchHttpClient(),
  });
}

/** Another customer's payment looks like one that does not exist. */
export async function ownPayment(stripe: Stripe, caller: Caller, id: string): Promise<Stripe.Charge> {
  const charge = await stripe.charges.retrieve(id).catch((error) => {
    if (error.code !== "resource_missing") throw error;
  });
  if (charge?.customer !== caller.id) throw new Error("This customer has no such payment.");
  return charge;
}

/** With no clear answer from Stripe the money may have moved, so another try must go to a manager. */
export function rethrow(error: Stripe.errors.StripeError): never {
  const wasRefused = error.statusCode && error.statusCode <= 404;
  throw wasRefused ? error : new OutcomeUnknownError(error.message);
}
