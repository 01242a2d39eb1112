import { permittedBy } from "../../../shared/selection/lists.ts";
import { chooseOffer } from "../../../shared/selection/offer.ts";

/** Chooses an offer for each message of a request. Each one finds the tools of the one before in play. */
export function workerOver(tools, index) {
  const permits = permittedBy({ rejected: ["eval"] });
  const catalog = {
    app: { tools, index: async () => new Uint8Array(index) },
    settings: {},
    env: {},
    permitted: ({ name }) => permits(name),
    available: async () => true,
  };
  return {
    async fetch(request) {
      let inPlay = new Map();
      let offered = 0;
      for (const text of await request.json()) {
        const offer = await chooseOffer(catalog, { text, inPlay, required: [], maxTools: 128 });
        inPlay = new Map(offer.tools.map(({ name }) => [name, 1]));
        offered += offer.picked.length;
      }
      return Response.json(offered);
    },
  };
}
