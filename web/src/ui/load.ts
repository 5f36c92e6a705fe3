// Loading data that depends on something which may change many times a second.
import { useEffect, useMemo, useState } from "preact/hooks";
import { epoch, isPassing, RETRY_MS } from "../api/client";

export interface Loaded<T> {
  value?: T;
  error?: Error;
}

/** Runs one job at a time, with a rest after each. Of the jobs offered meanwhile, only the last is run. */
export class Latest {
  private next?: () => Promise<unknown>;
  private busy = false;

  constructor(private readonly restMs = 0) {}

  offer(job: () => Promise<unknown>): void {
    this.next = job;
    if (!this.busy) void this.drain();
  }

  cancel(): void {
    this.next = undefined;
  }

  private async drain(): Promise<void> {
    this.busy = true;
    for (let job = this.next; job; job = this.next) {
      this.next = undefined;
      const start = performance.now();
      await job();
      // A slow job earns a longer rest, so that it never keeps the service busy.
      const rest = this.restMs && Math.max(this.restMs, performance.now() - start);
      await new Promise((resolve) => setTimeout(resolve, rest));
    }
    this.busy = false;
  }
}

/**
 * `subject` says what is loaded: when it changes, the old value is dropped at once. `version` says how fresh: when it
 * changes, the old value stays until the new one is in. A load that the service was too busy for is tried again.
 * Its `signal` is aborted once the subject is no longer wanted.
 */
export function useLoad<T>(
  load: (signal: AbortSignal) => Promise<T>,
  subject: unknown[],
  version: unknown[] = [],
  restMs = 0,
): Loaded<T> {
  const queue = useMemo(() => new Latest(restMs), subject);
  const [result, setResult] = useState<Loaded<T> & { queue?: Latest }>({});
  const life = useMemo(() => new AbortController(), [queue]);
  useEffect(
    () => () => {
      life.abort();
      queue.cancel();
    },
    [queue],
  );
  const [retries, setRetries] = useState(0);
  useEffect(() => {
    const timer = isPassing(result.error) ? setTimeout(() => setRetries(retries + 1), RETRY_MS) : undefined;
    return () => clearTimeout(timer);
  }, [result]);
  useEffect(() => {
    queue.offer(() =>
      load(life.signal).then(
        (value) => life.signal.aborted || setResult({ queue, value }),
        (error: Error) =>
          life.signal.aborted || setResult((old) => ({ ...(old.queue === queue && old), queue, error })),
      ),
    );
  }, [queue, retries, epoch.value, ...version]);
  return result.queue === queue ? result : {};
}
