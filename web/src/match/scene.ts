// Turns the changes in a reply of /frames into the world at one tick.
import type { Frames, Route, Totals } from "../api/types";

const ONE = 1000;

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
  sight = 0;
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
  players: Totals[];
  blobs: Route[];
}

type Setter = (unit: Unit, cell: number) => void;

function setterOf(column: string, names: Frames["names"]): Setter {
  const isName = ["type", "activity", "cargo"].includes(column);
  const scale = ["x", "y", "radius", "sight"].includes(column) ? ONE : 1;
  return (unit, cell) => {
    (unit as unknown as Record<string, unknown>)[column] = isName ? (names[cell] ?? "") : cell / scale;
  };
}

/** Plays one reply. Going forward costs the ticks between; going back starts again from its first frame. */
export class Projector {
  private readonly setters: Setter[];
  private scene: Scene = { tick: -1, units: new Map(), players: [], blobs: [] };
  private played = 0;

  constructor(readonly reply: Frames) {
    this.setters = reply.columns.map((column) => setterOf(column, reply.names));
  }

  seek(tick: number): Scene {
    if (tick < this.scene.tick) {
      this.scene = { ...this.scene, units: new Map() };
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
    this.scene = { tick: frame.tick, units, players: frame.players ?? players, blobs: frame.blobs ?? blobs };
  }
}
