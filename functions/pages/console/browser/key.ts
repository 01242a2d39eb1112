// The key lasts as long as the tab, since another program may get this origin's port later.

const name = "toolround-key";

export const savedKey = (): string => sessionStorage.getItem(name) ?? "";

export const saveKey = (key: string): void => sessionStorage.setItem(name, key);

/** Saves the key of a `#key=` link and takes it out of the address bar. Says whether there was one. */
export function takeKeyFromAddress(): boolean {
  const key = new URLSearchParams(location.hash.slice(1)).get("key");
  if (key === null) return false;
  saveKey(key);
  history.replaceState(null, "", location.pathname);
  return true;
}

/** People also paste the whole line from `.dev.vars`, or a header's value. */
export const keyIn = (pasted: string): string =>
  pasted
    .trim()
    .replace(/^(export +)?TOOLROUND_API_KEY *= *|^Bearer +/, "")
    .replace(/^(["'])(.*)\1$/, "$2");
