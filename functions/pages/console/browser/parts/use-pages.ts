import { useEffect, useState } from "preact/hooks";
import type { PageQuery } from "../../../../../shared/client/index.ts";
import { messageOf } from "../../../../../shared/util/errors.ts";
import { useVisible } from "./use-visible.ts";

export interface Pages<Page> {
  /** Undefined until the first has come. */
  pages?: Page[];
  error?: string;
  /** There while more may follow. */
  more?(): void;
}

interface Options {
  /** Names what `read` asks for. Another starts again from the first page. */
  query?: string;
  /** The pages are read again when this changes, and `every` so many milliseconds. */
  revision?: number;
  every?: number;
}

export function usePages<Page extends { cursor?: string }>(
  read: (query: PageQuery) => Promise<Page>,
  { query, revision, every }: Options,
): Pages<Page> {
  const [state, setState] = useState<Pages<Page>>({});
  const [wanted, setWanted] = useState({ query, count: 1 });
  const count = wanted.query === query ? wanted.count : 1;
  const isVisible = useVisible();

  useEffect(() => {
    if (!isVisible) return;
    const stop = new AbortController();
    let timer: ReturnType<typeof setTimeout> | undefined;
    async function load() {
      try {
        const pages: Page[] = [];
        do pages.push(await read({ cursor: pages.at(-1)?.cursor, signal: stop.signal }));
        while (pages.length < count && pages.at(-1)?.cursor);
        if (!stop.signal.aborted) setState({ pages });
      } catch (error) {
        if (!stop.signal.aborted) setState(({ pages }) => ({ pages, error: messageOf(error) }));
      }
      if (every && !stop.signal.aborted) timer = setTimeout(load, every);
    }
    load();
    return () => {
      stop.abort();
      clearTimeout(timer);
    };
  }, [query, revision, every, count, isVisible]);

  return { ...state, more: state.pages?.at(-1)?.cursor ? () => setWanted({ query, count: count + 1 }) : undefined };
}
