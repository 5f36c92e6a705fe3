// What the debugger draws over the game: blobs and their waypoints, the selection, and what is being aimed.
import type { Route } from "../api/types";
import type { Unit } from "../match/scene";
import { count, groupBy } from "../ui/format";
import type { Size } from "../ui/hooks";
import type { Brush } from "./brush";
import type { Point } from "./camera";
import { playerColour } from "./looks";

const ACCENT = "#ffd166";

/** Past this many blobs, only those of the selection are drawn. */
const MOST_BLOBS = 150;

/** The corners of the smallest convex shape round the points, by Andrew's monotone chain. */
function hull(points: Point[]): Point[] {
  const sorted = points.toSorted((a, b) => a.x - b.x || a.y - b.y);
  const half = (run: Point[]): Point[] => {
    const kept: Point[] = [];
    for (const c of run) {
      for (let a = kept.at(-2), b = kept.at(-1); a && b; a = kept.at(-2), b = kept.at(-1)) {
        if ((b.x - a.x) * (c.y - a.y) > (b.y - a.y) * (c.x - a.x)) break;
        kept.pop();
      }
      kept.push(c);
    }
    return kept.slice(0, -1);
  };
  return [...half(sorted), ...half(sorted.reverse())];
}

/** The hull, grown by a margin and with round corners. */
function traceOutline({ context }: Brush, points: Point[], margin: number): void {
  const corners = hull(points);
  const normal = (a: Point, b: Point): number => Math.atan2(a.x - b.x, b.y - a.y);
  corners.forEach((corner, i) => {
    const [before = corner, after = corner] = [corners.at(i - 1), corners[(i + 1) % corners.length]];
    context.arc(corner.x, corner.y, margin, normal(before, corner), normal(corner, after));
  });
  context.closePath();
}

function drawBlob(brush: Brush, blob: Route, members: Unit[], isChosen: boolean): void {
  const { context, scene } = brush;
  const colour = playerColour(blob.player);
  const places = members.map((unit) => brush.place(unit));
  const mean = (axis: "x" | "y"): number => places.reduce((sum, place) => sum + place[axis], 0) / places.length;
  const middle = { x: mean("x"), y: mean("y") };
  if (members.length > 1) {
    const margin = Math.max(brush.scale * 0.75, 6);
    brush.stroke(colour + (isChosen ? "90" : "38"), 1, () => traceOutline(brush, places, margin));
    context.fillStyle = colour + (isChosen ? "16" : "0a");
    if (members.length < 200) context.fill();
  }
  let from = middle;
  blob.orders.forEach((order, i) => {
    const target = scene.units.get(order.target ?? 0);
    const point = order.x === undefined ? undefined : brush.pixel({ x: order.x, y: order.y ?? 0 });
    // The lines of a whole workforce to its patches would hide the rest.
    const to = point ?? (target && (isChosen || target.hp) ? brush.place(target) : undefined);
    if (!to) return;
    const tint = colour + (isChosen ? "e0" : "58");
    brush.stroke(tint, 1, () => brush.line(order.interrupt ? middle : from, to), order.interrupt ? [1, 3] : [5, 4]);
    brush.stroke(tint, 1.5, () => brush.circle(to, 3.5));
    if (isChosen && point)
      brush.label(`${order.interrupt ? "!" : i + 1} ${order.action}`, { x: to.x, y: to.y + 15 }, colour);
    if (!order.interrupt) from = to;
  });
}

export function drawBlobs(brush: Brush, selection: number[]): void {
  const { units, blobs } = brush.scene;
  const chosen = new Set(selection.map((id) => units.get(id)?.blob));
  const members = groupBy(units.values(), (unit) => unit.blob);
  const shown = blobs.length > MOST_BLOBS ? blobs.filter((blob) => chosen.has(blob.id)).slice(0, MOST_BLOBS) : blobs;
  for (const blob of shown) {
    const own = members.get(blob.id);
    if (own) drawBlob(brush, blob, own, chosen.has(blob.id));
  }
}

export function drawSelection(brush: Brush, selection: number[]): void {
  const { units } = brush.scene;
  selection.forEach((id, i) => {
    const chosen = units.get(id);
    const unit = units.get(chosen?.holder ?? 0) ?? chosen;
    if (unit && brush.shows(brush.place(unit), Math.max(unit.radius, unit.depth) * brush.scale * 2 + 8))
      brush.stroke(i ? "#e6edf3" : ACCENT, i ? 1 : 2, () => brush.surround(unit, 2));
  });
  const inspected = units.get(selection[0] ?? 0);
  if (!inspected || selection.length > 1) return;
  const at = brush.place(inspected);
  const target = units.get(inspected.target);
  if (target) brush.stroke(ACCENT, 1, () => brush.line(at, brush.place(target)), [2, 3]);
  drawName(brush, inspected, ACCENT);
}

export function drawName(brush: Brush, unit: Unit, colour: string): void {
  const holder = brush.scene.units.get(unit.holder);
  const shown = holder ?? unit;
  const { x, y } = brush.place(shown);
  const detail = holder ? `in ${holder.type} ${holder.id}` : unit.amount ? `${count(unit.amount)} left` : unit.activity;
  const text = [`${unit.type} ${unit.id}`, detail, ...unit.statuses.map(({ name }) => name)]
    .filter(Boolean)
    .join(" · ");
  const top = brush.half(shown).y * (shown.depth ? 1 : 1.42) + shown.stats.length * 4;
  brush.label(text, { x, y: y - top - 17 }, colour);
}

/** `from` and `to` are opposite corners, in tiles. */
export function drawBox(brush: Brush, from: Point, to: Point): void {
  const [a, b] = [brush.pixel(from), brush.pixel(to)];
  brush.stroke(ACCENT, 1, () => brush.context.rect(a.x, a.y, b.x - a.x, b.y - a.y));
  brush.context.fillStyle = `${ACCENT}18`;
  brush.context.fill();
}

/** The top left of the tiles that a building at the point covers. */
export const cornerOf = ({ x, y }: Point, { width, height }: Size): Point => ({
  x: Math.round(x - width / 2),
  y: Math.round(y - height / 2),
});

/** The footprint of a building that is about to be placed. */
export function drawFootprint(brush: Brush, point: Point, size: Size): void {
  const corner = cornerOf(point, size);
  drawBox(brush, corner, { x: corner.x + size.width, y: corner.y + size.height });
}
