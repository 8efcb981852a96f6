import { useCallback, useEffect, useState } from "preact/hooks";

const PERIOD_MS = 1000;

export function asError(thrown: unknown): Error {
  return thrown instanceof Error ? thrown : new Error(String(thrown));
}

/** Reads again and again while the page is visible. After an error, the last value stays. */
export function usePolling<T>(read: () => Promise<T>): { value?: T; error?: Error } {
  const [latest, setLatest] = useState<{ read?: typeof read; value?: T; error?: Error }>({});
  useEffect(() => {
    let timer: number | undefined;
    let wanted = true;
    async function poll(): Promise<void> {
      const result = document.hidden
        ? {}
        : await read().then(
            (value) => ({ value, error: undefined }),
            (error: unknown) => ({ error: asError(error) }),
          );
      if (wanted) {
        setLatest((old) => ({ ...(old.read === read ? old : { read }), ...result }));
        timer = setTimeout(() => void poll(), PERIOD_MS);
      }
    }
    void poll();
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [read]);
  return latest.read === read ? latest : {};
}

export interface Action {
  busy: boolean;
  error?: Error;
  run: (work: () => Promise<unknown>) => void;
}

/** For what a button starts. */
export function useAction(): Action {
  const [state, setState] = useState<{ busy: boolean; error?: Error }>({ busy: false });
  const run = useCallback((work: () => Promise<unknown>) => {
    setState({ busy: true });
    work().then(
      () => setState({ busy: false }),
      (error: unknown) => setState({ busy: false, error: asError(error) }),
    );
  }, []);
  return { ...state, run };
}
