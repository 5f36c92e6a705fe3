// What must stay visible in a crowd: wounds, stats, progress, cargo, statuses and passengers.
import { statAt, type Unit } from "../match/scene";
import type { Brush } from "./brush";
import type { Point } from "./camera";
import { INK, spriteOf } from "./looks";

const HURT_TICKS = 3;

export const healthColour = (share: number): string => (share > 0.6 ? "#6fd48b" : share > 0.3 ? "#ffd166" : "#ff6b6b");

/** The rules' default `max`. A stat that has no other has no bar. */
export const UNBOUNDED = 2_000_000;

type Bar = [share: number, colour: string];

/** Lowest first. There are none while all would be full. */
function barsOf({ looks, scene }: Brush, unit: Unit): Bar[] {
  const health = unit.hp / (unit.max_hp || (looks.of(unit.type).rule.hp ?? 0));
  const wounds: Bar = [health, healthColour(health)];
  if (unit.site) return [...(health < 1 && unit.hurt_tick ? [wounds] : []), [unit.labour / unit.site, "#e6edf3"]];
  const bars = [wounds];
  for (const stat of unit.stats)
    if (stat.min < stat.max && stat.max < UNBOUNDED)
      bars.push([(statAt(stat, scene.tick) - stat.min) / (stat.max - stat.min), looks.statColour(stat.name)]);
  return bars.some(([share]) => share < 1) ? bars : [];
}

function drawBars({ context }: Brush, at: Point, half: Point, bars: Bar[]): void {
  const width = Math.round(Math.max(half.x * 2, 8));
  const height = Math.max(half.x, half.y) > 6 ? 3 : 2;
  const x = Math.round(at.x - width / 2);
  bars.forEach(([share, colour], row) => {
    const y = Math.round(at.y - Math.min(half.y * 1.4, half.y + 4) - 4 - row * (height + 1));
    context.fillStyle = "#05070a";
    context.fillRect(x, y, width, height);
    context.fillStyle = colour;
    context.fillRect(x, y, Math.ceil(width * Math.min(share, 1)), height);
  });
}

function drawCargo({ context, looks }: Brush, unit: Unit, at: Point, radius: number): void {
  const crate = Math.max(Math.round(radius * 0.7), 3);
  const [x, y] = [Math.round(at.x + radius * 0.45), Math.round(at.y + radius * 0.3)];
  context.fillStyle = INK;
  context.fillRect(x - 1, y - 1, crate + 2, crate + 2);
  context.fillStyle = looks.resourceColour(unit.cargo);
  context.fillRect(x, y, crate, crate);
}

function drawStatuses(brush: Brush, { statuses }: Unit, at: Point, half: Point): void {
  const radius = Math.min(Math.max(brush.scale / 7, 2), 6);
  statuses.forEach(({ name }, i) => {
    const x = at.x + (i - (statuses.length - 1) / 2) * radius * 2.4;
    brush.stamp(spriteOf(brush.looks.status(name), 0, radius * brush.ratio), { x, y: at.y + half.y + radius + 1 });
  });
}

function drawPassengers({ context }: Brush, aboard: number, at: Point, half: Point): void {
  const [x, y] = [Math.round(at.x - half.x), Math.round(at.y + half.y)];
  Object.assign(context, { font: "700 9px system-ui, sans-serif", textAlign: "center", textBaseline: "middle" });
  const width = context.measureText(String(aboard)).width + 5;
  context.fillStyle = "#e6edf3";
  context.beginPath();
  context.roundRect(x - width, y - 5, width, 10, 3);
  context.fill();
  context.fillStyle = INK;
  context.fillText(String(aboard), x - width / 2, y + 0.5);
}

export function drawSigns(brush: Brush, unit: Unit, aboard: number): void {
  const { looks, scene } = brush;
  const { hp = 0, kind = "unit" } = looks.of(unit.type).rule;
  const hasMore = unit.load || unit.site || unit.stats.length || unit.statuses.length || aboard;
  if (!hasMore && unit.hp >= (unit.max_hp || hp)) return;
  const [at, half] = [brush.place(unit), brush.half(unit)];
  if (!brush.shows(at, Math.max(half.x, half.y) * 2 + 8)) return;
  if (kind === "unit" && unit.hurt_tick && scene.tick - unit.hurt_tick < HURT_TICKS)
    brush.stroke("#ffffffb0", 1, () => brush.circle(at, half.x * 1.3));
  drawBars(brush, at, half, barsOf(brush, unit));
  drawStatuses(brush, unit, at, half);
  if (unit.load) drawCargo(brush, unit, at, half.x);
  if (aboard) drawPassengers(brush, aboard, at, half);
}
