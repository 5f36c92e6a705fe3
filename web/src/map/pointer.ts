// The mouse on the map: select, order, pan and zoom.
import { signal } from "@preact/signals";
import type { Unit } from "../match/scene";
import type { Session } from "../match/session";
import type { Side } from "../match/side";
import { drag, offsetIn } from "../ui/hooks";
import type { Point } from "./camera";

const DRAG_PIXELS = 5;
const REACH_PIXELS = 6;

export class Pointer {
  /** In tiles. */
  readonly hover = signal<Point | null>(null);
  /** The corner where a box selection began. */
  readonly anchor = signal<Point | null>(null);

  constructor(
    private readonly session: Session,
    private readonly side: Side,
  ) {}

  /** The nearest unit within reach. One that stands on a building wins over it. */
  unitAt(point: Point): Unit | undefined {
    let best: Unit | undefined;
    let least = REACH_PIXELS / this.session.camera.view.peek().scale;
    for (const unit of this.units()) {
      const [dx, dy] = [Math.abs(unit.x - point.x), Math.abs(unit.y - point.y)];
      const gap = this.isMobile(unit)
        ? Math.hypot(dx, dy) - unit.radius
        : Math.max(dx - unit.radius, dy - unit.radius, 0);
      if (gap < least) [best, least] = [unit, gap];
    }
    return best;
  }

  press = (press: PointerEvent): void => {
    const { camera, commander, side } = this.session;
    const canvas = press.currentTarget as Element;
    const start = camera.toWorld(offsetIn(canvas, press));
    const selects = press.button === 0 && !press.altKey;
    let last: PointerEvent | undefined;
    side.value = this.side;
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
      if (last && selects) this.select(this.unitsIn(start, camera.toWorld(offsetIn(canvas, event))), event.shiftKey);
      else if (last || press.button === 1) return;
      else if (press.button === 2) commander.disarm() || commander.rightClick(start, unit, event);
      else if (!commander.aim(start, unit, event)) this.select(unit ? [unit] : [], event.shiftKey);
    });
  };

  move = (event: PointerEvent): void => {
    this.hover.value = this.session.camera.toWorld(offsetIn(event.currentTarget as Element, event));
  };

  leave = (): void => {
    if (!this.anchor.peek()) this.hover.value = null;
  };

  wheel = (event: WheelEvent): void => {
    event.preventDefault();
    this.session.camera.zoom(1.0015 ** -event.deltaY, offsetIn(event.currentTarget as Element, event));
  };

  private units(): Iterable<Unit> {
    return this.side.seen.peek().scene.peek()?.units.values() ?? [];
  }

  private isMobile(unit: Unit): boolean {
    return (this.side.span.peek().looks.of(unit.type).rule.kind ?? "unit") === "unit";
  }

  /** As in a game: one's own units before others', and those that move before buildings. */
  private unitsIn(a: Point, b: Point): Unit[] {
    const between = (value: number, one: number, other: number): boolean => (value - one) * (value - other) <= 0;
    let units = [...this.units()].filter((unit) => between(unit.x, a.x, b.x) && between(unit.y, a.y, b.y));
    const preferences = [(unit: Unit) => this.session.commander.mayCommand(unit.player), this.isMobile.bind(this)];
    for (const prefer of preferences) if (units.some(prefer)) units = units.filter(prefer);
    return units.sort((one, other) => one.id - other.id);
  }

  private select(units: Unit[], adds: boolean): void {
    const { selection } = this.session;
    selection.value = [...new Set([...(adds ? selection.peek() : []), ...units.map((unit) => unit.id)])];
  }
}
