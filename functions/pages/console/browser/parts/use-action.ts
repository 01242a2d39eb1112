import { useRef, useState } from "preact/hooks";
import { messageOf } from "../../../../../shared/util/errors.ts";

/** Runs one request at a time for a button or a form, and keeps what went wrong. */
export function useAction() {
  const [state, setState] = useState<{ isBusy: boolean; error?: string }>({ isBusy: false });
  const isRunning = useRef(false);

  async function run(action: () => Promise<unknown>): Promise<void> {
    if (isRunning.current) return;
    isRunning.current = true;
    setState({ isBusy: true });
    const error = await action().then(() => undefined, messageOf);
    isRunning.current = false;
    setState({ isBusy: false, error });
  }
  return { ...state, run };
}
