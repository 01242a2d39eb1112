import { listedCatalog } from "../../../infra/search-index/listed-catalog.ts";
import { chooseOffer } from "../../../shared/selection/offer.ts";

export const listed = (name, description, more = {}) => ({
  name,
  description,
  parameters: { type: "object" },
  ...more,
});

export const shop = [
  listed("apply_coupon", "Apply a coupon to the cart."),
  listed("change_address", "Change the address of an account."),
  listed("get_weather", "Get the weather forecast for a city."),
  listed("refund_order", "Refund an order, in full or in part."),
  listed("search_products", "Search the products that are for sale."),
  listed("track_shipment", "Track a shipment."),
];

/** Tools that share no word, so that only naming one picks it. */
export const numbered = (count) => Array.from({ length: count }, (_, i) => listed(`t${i}x`, `D${i}y`));

export const namesOf = (tools) => tools.map(({ name }) => name);

export const offerFor = (catalog, text, more = {}) =>
  chooseOffer(catalog, { text, inPlay: new Map(), required: [], maxTools: 128, ...more });

export const picksOf = async (tools, text, settings = {}) =>
  (await offerFor(await listedCatalog(tools, settings), text)).picked;
