type Query = Record<string, string | number | undefined>;

/** Asks a service that the deployment trusts. An error leaves out the query, which may hold a key. */
export async function getJson<Body>(address: string, query: Query, init: RequestInit): Promise<Body> {
  const url = new URL(address);
  for (const [name, value] of Object.entries(query)) if (value !== undefined) url.searchParams.set(name, String(value));
  const response = await fetch(url, init);
  if (!response.ok)
    throw new Error(`${url.host} answered ${response.status}: ${(await response.text()).slice(0, 200)}`);
  return (await response.json()) as Body;
}
