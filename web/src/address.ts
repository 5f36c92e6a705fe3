// The part of the URL after "#", such as "#/matches/3?tick=120&unit=7&panel=unit", and the browser's history of it.
//
// A write to the history can cancel a Back that is under way, so writes are few. What an entry's URL does not yet say
// is kept beside it, and is taken up when the user returns.
import { type Signal, signal } from "@preact/signals";
import { kept } from "./ui/kept";
import { Latest } from "./ui/load";

export interface Address {
  path: string;
  query: URLSearchParams;
  /** Whether the user came by Back or Forward. */
  isReturn?: boolean;
}

const URL_REST_MS = 350;

const writes = new Latest(URL_REST_MS);
/** The id of the present entry of the history, and where the user is in it. */
let entry = "";
let place = "";

function read(): Address {
  const [path = "", ...query] = place.slice(1).split("?");
  return { path, query: new URLSearchParams(query.join("?")) };
}

/** A value that belongs to the present entry of the history. */
export const keptHere = <T>(key: string, initial: T): Signal<T> => kept(`${key} ${entry}`, initial);

const newEntry = (): string => Math.random().toString(36).slice(2);

function write(): void {
  if (history.state === entry && location.hash !== place) history.replaceState(entry, "", place);
}

function leave(): void {
  writes.cancel();
  keptHere("place", "").value = place;
}

function arrive(): Address {
  const isReturn = history.state !== null;
  entry = history.state ?? newEntry();
  if (!isReturn) history.replaceState(entry, "");
  const left = keptHere("place", "");
  place = left.peek() || location.hash;
  left.value = "";
  write();
  return { ...read(), isReturn };
}

/** Changes when the user follows a link, edits the URL or goes back; not when a view notes its place. */
export const address = signal(arrive());

addEventListener("pagehide", leave);
addEventListener("popstate", () => {
  leave();
  address.value = arrive();
});

// The second click of a double click would jump again, by whatever the first has brought under the pointer.
addEventListener(
  "click",
  (event) => {
    if (event.detail < 2 || !(event.target as Element).closest("a, .leads")) return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);

/** Says where the user has moved to, within the present entry. */
export function notePlace(hash: string): void {
  place = hash;
}

/** Brings the URL up to the place that was noted, soon. */
export function showPlace(): void {
  writes.offer(() => Promise.resolve().then(write));
}

/** Begins an entry, so that Back returns to the present place. The caller makes the move. */
export function branch(hash: string): void {
  if (hash === place) return;
  write();
  leave();
  [entry, place] = [newEntry(), hash];
  history.pushState(entry, "", hash);
}

export function navigate(hash: string): void {
  branch(hash);
  address.value = read();
}

/** Goes somewhere within the present entry. */
export function revise(hash: string): void {
  notePlace(hash);
  showPlace();
  address.value = read();
}

export function wholeNumber(text: string | null | undefined): number | null {
  return /^\d{1,10}$/.test(text ?? "") ? Number(text) : null;
}
