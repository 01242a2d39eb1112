import { useEffect, useState } from "preact/hooks";
import type { ConversationKey } from "../../../../shared/runtime/identity.ts";

export type Route = { page: "new" | "inbox" | "tools" } | ({ page: "chat" } & ConversationKey);

export const linkTo = ({ owner, id }: ConversationKey): string => `#chat?${new URLSearchParams({ owner, id })}`;

function currentRoute(): Route {
  const [page, query] = location.hash.slice(1).split("?");
  const { owner, id } = Object.fromEntries(new URLSearchParams(query));
  if (page === "chat" && owner && id) return { page, owner, id };
  return { page: page === "inbox" || page === "tools" ? page : "new" };
}

export function useRoute(): Route {
  const [route, setRoute] = useState(currentRoute);
  useEffect(() => {
    const update = () => setRoute(currentRoute());
    addEventListener("hashchange", update);
    return () => removeEventListener("hashchange", update);
  }, []);
  return route;
}
