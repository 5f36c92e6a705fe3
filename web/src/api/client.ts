// Every request goes through here, so that the token and a lost connection are handled once.
import { signal } from "@preact/signals";
import type { Entry, Refusal, Table } from "./types";

type Query = Record<string, string | string[] | number | boolean | null | undefined>;

const TOKEN_KEY = "debrief-token";
export const RETRY_MS = 1000;

export const connection = signal<"open" | "lost" | "locked">("open");

/** Rises when the service answers again, or a token is given. Whatever failed then loads anew. */
export const epoch = signal(0);

/** These members hold all that was typed in a field, so a pointer to one says nothing. */
const TYPED = ["/sql", "/expression"];

/** A refusal by the service. A status of 0 means that there was no reply. */
export class Problem extends Error {
  constructor(
    readonly status: number,
    readonly detail: string,
    /** To the value at fault in the request's body. */
    readonly pointer?: string,
  ) {
    super(pointer && !TYPED.includes(pointer) ? `${pointer}: ${detail}` : detail);
  }
}

/** Whether the same request may well succeed in a moment. */
export const isPassing = (error?: Error): boolean =>
  error instanceof Problem && [429, 502, 503, 504].includes(error.status);

/** For `catch`: a refusal with one of these statuses gives nothing, and any other error is thrown on. */
export const unless =
  (...statuses: number[]) =>
  (error: Error): undefined => {
    if (!(error instanceof Problem && statuses.includes(error.status))) throw error;
  };

/** For `catch`: a refusal of the question itself is given as a value, so that it spoils no other answer. */
export function refusal(error: Error): Problem {
  if (error instanceof Problem && [400, 404, 409, 413, 422].includes(error.status)) return error;
  throw error;
}

export const hasToken = (): boolean => sessionStorage.getItem(TOKEN_KEY) !== null;

export function setToken(token: string): void {
  sessionStorage.setItem(TOKEN_KEY, token);
  reopen();
}

function reopen(): void {
  connection.value = "open";
  epoch.value++;
}

async function awaitService(): Promise<void> {
  connection.value = "lost";
  while (!(await fetch("./", { method: "HEAD" }).catch(() => null))?.ok)
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  reopen();
}

function lost(error: Error): never {
  if (error.name === "AbortError") throw error;
  if (connection.peek() !== "lost") void awaitService();
  throw new Problem(0, "The service does not answer.");
}

/** The service ends a long question whose `signal` is aborted. */
export async function request(method: string, path: string, body?: BodyInit, signal?: AbortSignal): Promise<Response> {
  const token = sessionStorage.getItem(TOKEN_KEY);
  const headers = token ? { Authorization: `Bearer ${token}` } : undefined;
  const reply = await fetch(`api/v1/${path}`, { method, headers, body, signal, cache: "no-store" }).catch(lost);
  if (reply.ok) return reply;
  if (reply.status === 401) connection.value = "locked";
  const problem: Partial<Refusal> = await reply.json().catch(() => ({}));
  throw new Problem(reply.status, problem.detail ?? `The service answered ${reply.status}.`, problem.pointer);
}

/** A list gives its parameter once for each item. */
export function queryString(query: Query): string {
  const given = Object.entries(query).flatMap(([name, values]) =>
    [values].flat().flatMap((value) => (value == null || value === "" ? [] : [[name, String(value)]])),
  );
  return given.length ? `?${new URLSearchParams(given)}` : "";
}

export async function exchange<T>(method: string, path: string, body?: BodyInit, signal?: AbortSignal): Promise<T> {
  return (await request(method, path, body, signal)).json().catch(lost);
}

export const get = <T>(path: string, query: Query = {}): Promise<T> => exchange("GET", path + queryString(query));

export const send = <T>(method: "POST" | "PATCH", path: string, body: unknown, signal?: AbortSignal): Promise<T> =>
  exchange(method, path, JSON.stringify(body), signal);

/** Every page of a list that the reply holds under `key`. */
export async function getAll<T>(path: string, key: string, query: Query = {}): Promise<T[]> {
  let items: T[] = [];
  let after: number | null = null;
  do {
    const page: Record<string, T[]> & { next: number | null } = await get(path, { ...query, after, limit: 10000 });
    items = items.concat(page[key] ?? []);
    after = page.next;
  } while (after);
  return items;
}

export const getEvents = <T>(match: number, view: string, query: Query = {}): Promise<T[]> =>
  getAll<T>(`matches/${match}/events`, "events", { view, ...query });

/** `kind` is "rules", "maps" or "bots". */
export async function getDocuments(kind: string): Promise<Entry[]> {
  return (await get<Record<string, Entry[]>>(kind))[kind] ?? [];
}

/** Runs a query with named parameters, and gives each row as an object. */
export async function select<T>(sql: string, params: Query): Promise<T[]> {
  const { columns, rows } = await send<Table>("POST", "sql", { sql, params });
  return rows.map((row) => Object.fromEntries(columns.map((column, i) => [column, row[i]])) as T);
}
