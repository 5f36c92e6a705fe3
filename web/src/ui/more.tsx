// Long lists, which are shown a part at a time.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { count } from "./format";

/** How many of `total` to show, and a button that shows more. */
export function useMore(total: number, first: number): [number, JSX.Element | false] {
  const [most, setMost] = useState(first);
  const more = total > most && (
    <button type="button" class="link more" onClick={() => setMost(most * 5)}>
      {count(total - most)} more…
    </button>
  );
  return [Math.min(most, total), more];
}

export function useSome<T>(items: T[], first: number): [T[], JSX.Element | false] {
  const [most, more] = useMore(items.length, first);
  return [items.slice(0, most), more];
}
