// Turns the changes in a reply of /frames into the world at one tick.
import type { Frames, Route, Totals } from "../api/types";
import { clamp } from "../ui/format";

const ONE = 1000;

/** It is `value` until the tick `since`, and then gains `rate` in each. */
export interface Stat {
  name: string;
  value: number;
  rate: number;
  since: number;
  min: number;
  max: number;
}

export const statAt = ({ value, rate, since, min, max }: Stat, tick: number): number =>
  clamp(value + rate * Math.max(tick - since, 0), min, max);

/** Where something is, and where it was a tick ago. */
export type Motion = Pick<Unit, "x" | "y" | "lastX" | "lastY">;

export interface Projectile extends Motion {
  weapon: string;
  player: number;
}

/** A unit as /frames gives it. It is changed in place as the projector moves on. */
export class Unit {
  x = 0;
  y = 0;
  /** Where it stood a tick ago. */
  lastX = 0;
  lastY = 0;
  hp = 0;
  hurt_tick = 0;
  ready_tick = 0;
  target = 0;
  activity = "";
  cargo = "";
  load = 0;
  amount = 0;
  labour = 0;
  site = 0;
  blob = 0;
  family = 0;
  type = "";
  player = 0;
  radius = 0;
  /** Half its extent from north to south, if it is not square. */
  depth = 0;
  sight = 0;
  plan = 0;
  /** 0 while it is its type's. */
  max_hp = 0;
  holder = 0;
  height = 0;
  aloft = 0;
  hidden = 0;
  stats: Stat[] = [];
  statuses: { name: string; stacks: number }[] = [];
  readonly cells: number[];

  constructor(
    readonly id: number,
    columns: number,
  ) {
    this.cells = new Array<number>(columns).fill(0);
  }
}

export interface Scene {
  tick: number;
  units: Map<number, Unit>;
  projectiles: Map<number, Projectile>;
  players: Totals[];
  blobs: Route[];
}

export const emptyScene = (tick: number): Scene => ({
  tick,
  units: new Map(),
  projectiles: new Map(),
  players: [],
  blobs: [],
});

const rowsOf = (cells: number[], width: number): number[][] =>
  Array.from({ length: cells.length / width }, (_, i) => cells.slice(i * width, (i + 1) * width));

/** Of a frame's `stats` or `statuses`: each unit that it names, with its rows. */
function* listsOf(units: Scene["units"], width: number, cells: number[] = []): Iterable<[Unit, number[][]]> {
  for (let at = 0; at < cells.length; ) {
    const unit = units.get(cells[at++] as number) as Unit;
    const length = (cells[at++] as number) * width;
    yield [unit, rowsOf(cells.slice(at, at + length), width)];
    at += length;
  }
}

type Setter = (unit: Unit, cell: number) => void;

function setterOf(column: string, names: Frames["names"]): Setter {
  const isName = ["type", "activity", "cargo"].includes(column);
  const scale = ["x", "y", "radius", "depth", "sight"].includes(column) ? ONE : 1;
  return (unit, cell) => {
    (unit as unknown as Record<string, unknown>)[column] = isName ? (names[cell] ?? "") : cell / scale;
  };
}

/** Plays one reply. Going forward costs the ticks between; going back starts again from its first frame. */
export class Projector {
  private readonly setters: Setter[];
  private scene = emptyScene(-1);
  private played = 0;

  constructor(readonly reply: Frames) {
    this.setters = reply.columns.map((column) => setterOf(column, reply.names));
  }

  seek(tick: number): Scene {
    if (tick < this.scene.tick) {
      this.scene = emptyScene(-1);
      this.played = 0;
    }
    for (
      let frame = this.reply.frames[this.played];
      frame && frame.tick <= tick;
      frame = this.reply.frames[++this.played]
    )
      this.apply(frame);
    return this.scene;
  }

  private apply(frame: Frames["frames"][number]): void {
    const { units, players, blobs } = this.scene;
    for (const id of frame.gone ?? []) units.delete(id);
    for (const unit of units.values()) {
      unit.lastX = unit.x;
      unit.lastY = unit.y;
    }
    const changes = frame.units ?? [];
    for (let at = 0; at < changes.length; ) {
      const id = changes[at++] as number;
      const known = units.get(id);
      const unit = known ?? new Unit(id, this.setters.length);
      for (let mask = changes[at++] as number, column = 0; mask; mask >>>= 1, column++) {
        if (!(mask & 1)) continue;
        const cell = (unit.cells[column] as number) + (changes[at++] as number);
        unit.cells[column] = cell;
        this.setters[column]?.(unit, cell);
      }
      if (!known) units.set(id, Object.assign(unit, { lastX: unit.x, lastY: unit.y }));
    }
    this.applyLists(frame);
    const projectiles = this.projectilesOf(frame);
    this.scene = {
      tick: frame.tick,
      units,
      projectiles,
      players: frame.players ?? players,
      blobs: frame.blobs ?? blobs,
    };
  }

  private applyLists(frame: Frames["frames"][number]): void {
    const { names } = this.reply;
    for (const [unit, rows] of listsOf(this.scene.units, 6, frame.stats))
      unit.stats = rows.map(([code = 0, value = 0, rate = 0, since = 0, min = 0, max = 0]) => ({
        name: names[code] ?? "",
        value: value / ONE,
        rate: rate / ONE,
        since,
        min: min / ONE,
        max: max / ONE,
      }));
    for (const [unit, rows] of listsOf(this.scene.units, 2, frame.statuses))
      unit.statuses = rows.map(([code = 0, stacks = 0]) => ({ name: names[code] ?? "", stacks }));
  }

  private projectilesOf(frame: Frames["frames"][number]): Scene["projectiles"] {
    const projectiles: Scene["projectiles"] = new Map();
    for (const [id = 0, code = 0, player = 0, x = 0, y = 0] of rowsOf(frame.projectiles ?? [], 5)) {
      const now = { x: x / ONE, y: y / ONE };
      const last = this.scene.projectiles.get(id) ?? now;
      projectiles.set(id, { ...now, lastX: last.x, lastY: last.y, weapon: this.reply.names[code] ?? "", player });
    }
    return projectiles;
  }
}
