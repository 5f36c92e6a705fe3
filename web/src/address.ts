// The part of the URL after "#": a path and a query, such as "#/matches/3?tick=120&unit=7&panel=unit".
import { signal } from "@preact/signals";

export interface Address {
  path: string;
  query: URLSearchParams;
}

function read(): Address {
  const [path = "", ...query] = location.hash.slice(1).split("?");
  return { path, query: new URLSearchParams(query.join("?")) };
}

/** Changes when the user follows a link, edits the URL or goes back; not when a view notes its place. */
export const address = signal(read());

addEventListener("hashchange", () => {
  address.value = read();
});

export function navigate(hash: string): void {
  history.pushState(null, "", hash);
  address.value = read();
}

export function wholeNumber(text: string | null | undefined): number | null {
  return /^\d{1,10}$/.test(text ?? "") ? Number(text) : null;
}
