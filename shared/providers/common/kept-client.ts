/** Keeps the last SDK client for as long as its address and key stay the same, because making one is slow. */
export function keptClient<Key extends string | undefined, Client>(make: (baseUrl: string, key: Key) => Client) {
  let last: { baseUrl: string; key: Key; client: Client } | undefined;
  return (baseUrl: string, key: Key): Client => {
    if (last?.baseUrl !== baseUrl || last.key !== key) last = { baseUrl, key, client: make(baseUrl, key) };
    return last.client;
  };
}
