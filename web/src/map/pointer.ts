// The mouse on the map: select, order, pan and zoom.
import { type Signal, signal } from "@preact/signals";
import type { Unit } from "../match/scene";
import { drag, offsetIn } from "../ui/hooks";
import type { Camera, Point } from "./camera";
import type { Looks } from "./looks";

const DRAG_PIXELS = 5;
const REACH_PIXELS = 6;
/** Of a unit that moves, in tiles. */
const MOST_RADIUS = 1;

/** What is under the mouse. A click or a box that the board does not take selects. Points are in tiles. */
export interface Board {
  camera: Camera;
  selection: Signal<number[]>;
  units(): Iterable<Unit>;
  looks(): Looks;
  isOwn(unit: Unit): boolean;
  press?(): void;
  click(point: Point, unit: Unit | undefined, event: MouseEvent): boolean;
  rightClick(point: Point, unit: Unit | undefined, event: MouseEvent): void;
  box?(from: Point, to: Point): boolean;
}

export class Pointer {
  /** In tiles. */
  readonly hover = signal<Point | null>(null);
  /** The corner where a box selection began. */
  readonly anchor = signal<Point | null>(null);

  constructor(readonly board: Board) {}

  /** The nearest unit within reach. One that stands on a building wins over it, and a flyer over all beneath it. */
  unitAt(point: Point): Unit | undefined {
    let best: Unit | undefined;
    let least = REACH_PIXELS / this.board.camera.view.peek().scale;
    for (const unit of this.board.units()) {
      if (unit.holder) continue;
      const [dx, dy] = [Math.abs(unit.x - point.x), Math.abs(unit.y - point.y)];
      const gap = this.isMobile(unit)
        ? Math.hypot(dx, dy) - unit.radius
        : Math.max(dx - unit.radius, dy - (unit.depth || unit.radius), 0);
      const rank = unit.aloft && gap <= 0 ? gap - MOST_RADIUS : gap;
      if (rank < least) [best, least] = [unit, rank];
    }
    return best;
  }

  press = (press: PointerEvent): void => {
    const { board } = this;
    const { camera } = board;
    const canvas = press.currentTarget as Element;
    const start = camera.toWorld(offsetIn(canvas, press));
    const selects = press.button === 0 && !press.altKey;
    let last: PointerEvent | undefined;
    board.press?.();
    const move = (event: PointerEvent): void => {
      if (!last && Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) < DRAG_PIXELS) return;
      if (selects) this.anchor.value = start;
      else camera.pan(event.clientX - (last ?? press).clientX, event.clientY - (last ?? press).clientY);
      this.hover.value = camera.toWorld(offsetIn(canvas, event));
      last = event;
    };
    drag(press, move, (event) => {
      this.anchor.value = null;
      const unit = this.unitAt(start);
      const end = camera.toWorld(offsetIn(canvas, event));
      if (last && selects) board.box?.(start, end) || this.select(this.unitsIn(start, end), event.shiftKey);
      else if (last || press.button === 1) return;
      else if (press.button === 2) board.rightClick(start, unit, event);
      else if (!board.click(start, unit, event)) this.select(unit ? [unit] : [], event.shiftKey);
    });
  };

  move = (event: PointerEvent): void => {
    this.hover.value = this.board.camera.toWorld(offsetIn(event.currentTarget as Element, event));
  };

  leave = (): void => {
    if (!this.anchor.peek()) this.hover.value = null;
  };

  wheel = (event: WheelEvent): void => {
    event.preventDefault();
    this.board.camera.zoom(1.0015 ** -event.deltaY, offsetIn(event.currentTarget as Element, event));
  };

  private isMobile(unit: Unit): boolean {
    return (this.board.looks().of(unit.type).rule.kind ?? "unit") === "unit";
  }

  /** As in a game: one's own units before others', and those that move before buildings. */
  private unitsIn(a: Point, b: Point): Unit[] {
    const between = (value: number, one: number, other: number): boolean => (value - one) * (value - other) <= 0;
    let units = [...this.board.units()].filter(
      (unit) => !unit.holder && between(unit.x, a.x, b.x) && between(unit.y, a.y, b.y),
    );
    const preferences = [(unit: Unit) => this.board.isOwn(unit), this.isMobile.bind(this)];
    for (const prefer of preferences) if (units.some(prefer)) units = units.filter(prefer);
    return units.sort((one, other) => one.id - other.id);
  }

  private select(units: Unit[], adds: boolean): void {
    const { selection } = this.board;
    selection.value = [...new Set([...(adds ? selection.peek() : []), ...units.map((unit) => unit.id)])];
  }
}
