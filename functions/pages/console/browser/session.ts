import { createContext } from "preact";
import { useContext } from "preact/hooks";
import { type AgentView, type Client, createClient } from "../../../../shared/client/index.ts";

export interface Session {
  client: Client;
  agents: AgentView[];
  /** Has the listings read again. */
  changed(): void;
}

export const SessionContext = createContext<Session | undefined>(undefined);

export function useSession(): Session {
  const session = useContext(SessionContext);
  if (!session) throw new Error("Nobody is signed in.");
  return session;
}

/** The API is beside the page, under whatever path both are mounted. */
export const connect = (token: string, onRefused: () => void): Client =>
  createClient({
    url: location.origin + location.pathname.replace(/\/console\/?$/, ""),
    token,
    retries: 3,
    async fetch(url, init) {
      const response = await fetch(url, init);
      if (response.status === 401) onRefused();
      return response;
    },
  });
