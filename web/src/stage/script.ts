// The scenario that is being staged, and the edits that the mouse makes to it. A unit's id is its place, from 1.
import { signal } from "@preact/signals";
import type { Amounts, Command, Placement } from "../api/types";
import type { Question } from "../ask/questions";
import type { Point } from "../map/camera";
import type { Size } from "../ui/hooks";
import { kept } from "../ui/kept";
import { notify } from "../ui/notices";

export const EXPECTATIONS = ["eventually", "finally", "always", "never"] as const;
export type Expectation = Partial<Record<(typeof EXPECTATIONS)[number], Question>>;

export type Order = Command & { units: number[]; target?: number; tick: number };

export interface Script {
  about: string;
  setup: {
    rules: string;
    map: { rows: string[] };
    victory: "none";
    players: { bot?: string; bank?: Amounts }[];
    units: Placement[];
  };
  inputs: Order[];
  ticks: number;
  expect: Expectation[];
}

const MOST_UNDONE = 200;

export const blank = (rules = "skirmish"): Script => ({
  about: "",
  setup: { rules, map: { rows: Array(20).fill(".".repeat(32)) }, victory: "none", players: [{}, {}], units: [] },
  inputs: [],
  ticks: 600,
  expect: [],
});

export const script = kept("stage", blank());
export const past = signal<Script[]>([]);

export function edit(change: Partial<Script>, setup?: Partial<Script["setup"]>): void {
  const before = script.peek();
  past.value = [...past.peek().slice(1 - MOST_UNDONE), before];
  script.value = { ...before, ...change, setup: { ...(change.setup ?? before.setup), ...setup } };
}

export function undo(): void {
  script.value = past.peek().at(-1) ?? script.peek();
  past.value = past.peek().slice(0, -1);
}

export const sizeOf = ({ setup: { map } }: Script): Size => ({
  width: map.rows[0]?.length ?? 0,
  height: map.rows.length,
});

export const subjectOf = (expectation: Expectation) => Object.entries(expectation)[0] as [string, Question];

/** The units after one that goes get new ids, and all that names them follows. What named only those that go, goes. */
function without(goes: (unit: Placement, id: number) => boolean, setup: Partial<Script["setup"]> = {}): void {
  const {
    inputs,
    expect,
    setup: { units },
  } = script.peek();
  const stay = units.flatMap((unit, i) => (goes(unit, i + 1) ? [] : i + 1));
  const renumber = (id: number): number => (id > units.length ? id - units.length + stay.length : stay.indexOf(id) + 1);
  const orders = inputs
    .map((order) => ({
      ...order,
      units: order.units.map(renumber).filter(Boolean),
      target: order.target && renumber(order.target),
    }))
    .filter((order) => order.units.length && order.target !== 0);
  const expectations = expect.map(subjectOf).flatMap(([kind, question]): Expectation[] => {
    const unit = question.unit && renumber(question.unit);
    const test = question.if.replace(/\bunit\(\s*(\d+)\s*\)/g, (_, id) => `unit(${renumber(Number(id))})`);
    return unit === 0 || /\bunit\(0\)/.test(test) ? [] : [{ [kind]: { ...question, if: test, unit } }];
  });
  if (expectations.length < expect.length)
    notify("What was expected of those units went with them. Undo brings it back.");
  edit({ inputs: orders, expect: expectations }, { units: units.filter((_, i) => stay.includes(i + 1)), ...setup });
}

export const removeUnits = (ids: number[]): void => without((_, id) => ids.includes(id));

/** Makes every tile between two points that of a letter. A wall or open ground removes the units there. */
export function fill(a: Point, b: Point, tile: string): void {
  const between = (value: number, one: number, other: number): boolean =>
    (Math.floor(value) - Math.floor(one)) * (Math.floor(value) - Math.floor(other)) <= 0;
  const covers = ({ x, y }: Point): boolean => between(x, a.x, b.x) && between(y, a.y, b.y);
  const rows = script
    .peek()
    .setup.map.rows.map((row, y) => row.replace(/./g, (old, x) => (covers({ x, y }) ? tile : old)));
  without((unit) => "#.".includes(tile) && covers(unit), { map: { rows } });
}

export function resize({ width, height }: Size): void {
  const old = script.peek().setup.map.rows;
  const rows = Array.from({ length: height }, (_, y) => (old[y] ?? "").padEnd(width, ".").slice(0, width));
  without(({ x, y }) => x >= width || y >= height, { map: { rows } });
}
