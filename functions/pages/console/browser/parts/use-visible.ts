import { useEffect, useState } from "preact/hooks";

/** A hidden tab asks for nothing and holds no stream, since a browser has only six connections to a local server. */
export function useVisible(): boolean {
  const [isVisible, setVisible] = useState(!document.hidden);
  useEffect(() => {
    const update = () => setVisible(!document.hidden);
    document.addEventListener("visibilitychange", update);
    return () => document.removeEventListener("visibilitychange", update);
  }, []);
  return isVisible;
}
