// Values that outlive their view, Back and a reload, for as long as the tab is open.
import { type Signal, signal } from "@preact/signals";

const signals = new Map<string, Signal>();

/** One key always gives the same signal. Its value must survive JSON. */
export function kept<T>(key: string, initial: T): Signal<T> {
  const known = signals.get(key);
  if (known) return known as Signal<T>;
  const name = `debrief ${key}`;
  const made = signal<T>(JSON.parse(sessionStorage.getItem(name) ?? "null") ?? initial);
  signals.set(key, made);
  made.subscribe((value) => {
    sessionStorage.removeItem(name);
    try {
      if (value !== initial) sessionStorage.setItem(name, JSON.stringify(value));
    } catch {
      // What is too large for the browser's storage lasts until a reload.
    }
  });
  return made;
}

/** Changes some members of a kept object. */
export function amend<T>(object: Signal<T>, change: Partial<T>): void {
  object.value = { ...object.peek(), ...change };
}
