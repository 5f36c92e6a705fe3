// The queries that have been run, and where their rows lead. They outlive the SQL panel, and the map draws them.
import { type Signal, signal } from "@preact/signals";
import { send } from "../api/client";
import type { Table } from "../api/types";
import type { Place } from "../match/session";
import type { Loaded } from "../ui/load";

const MOST_RUNS = 8;

export interface Run {
  sql: string;
  params: { match: number; tick: number; unit: number | null };
  /** Empty until the reply is in. */
  answer: Signal<Loaded<Table & { milliseconds: number }>>;
}

/** The newest is last. Each has its own answer, so a slow one cannot take a newer one's place. */
const runs = signal<Run[]>([]);

/** Whether the rows have been taken off the map, until the next query. */
export const isDismissed = signal(false);

export function startRun(sql: string, params: Run["params"]): void {
  const run: Run = { sql, params, answer: signal({}) };
  const began = performance.now();
  isDismissed.value = false;
  runs.value = [...runs.peek().slice(1 - MOST_RUNS), run];
  send<Table>("POST", "sql", { sql, params }).then(
    (table) => {
      run.answer.value = { value: { ...table, milliseconds: Math.round(performance.now() - began) } };
    },
    (error: Error) => {
      run.answer.value = { error };
    },
  );
}

/** Rows belong under the match that they were asked in, unless they are about many and each names its own. */
const belongs = ({ sql, params, answer }: Run, match: number): boolean =>
  params.match === match || (!usedBy(sql, params).length && Boolean(answer.value.value?.columns.includes("match_id")));

export const usedBy = (sql: string, params: Run["params"]): string[] =>
  Object.entries(params).flatMap(([name, value]) =>
    new RegExp(`[:@$]${name}\\b`).test(sql) ? `:${name} ${value}` : [],
  );

/** The latest that belongs to any of these. */
export const runOf = (...matches: number[]): Run | undefined =>
  runs.value.findLast((run) => matches.some((match) => belongs(run, match)));

/** Where one cell leads, by its column's name. */
export function placeOfCell(column: string, value: unknown): Partial<Place> | null {
  if (typeof value !== "number" || !Number.isInteger(value) || value < 0) return null;
  if (/(^|_)tick$/.test(column)) return { tick: value };
  if (/^(unit|(unit|other|target|killer|created)_id)$/.test(column)) return { unit: value };
  if (column === "decision_id") return { decision: value, panel: "bot" };
  return column === "match_id" ? { match: value } : null;
}

/** Of two columns that give the same thing, the first counts. */
export function placeOfRow(columns: string[], row: unknown[]): Partial<Place> {
  const places = columns.map((column, i) => (column === "decision_id" ? null : placeOfCell(column, row[i])));
  return Object.assign({}, ...places.reverse());
}
