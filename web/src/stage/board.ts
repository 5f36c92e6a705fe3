// The stage's map: what the mouse does on it with each tool, and how it is drawn.
import { computed, signal } from "@preact/signals";
import type { Command, Rules } from "../api/types";
import { Brush } from "../map/brush";
import { Camera, type Point } from "../map/camera";
import { drawGround } from "../map/ground";
import { Looks, playerColour, sizeOf } from "../map/looks";
import { cornerOf, drawBox, drawFootprint, drawName, drawSelection } from "../map/overlays";
import { type Board, Pointer } from "../map/pointer";
import { Terrain } from "../map/terrain";
import { drawUnits } from "../map/units";
import { emptyScene, type Scene, Unit } from "../match/scene";
import { Hand } from "../play/hand";
import { prepareCanvas, type Size } from "../ui/hooks";
import { notify } from "../ui/notices";
import { edit, fill, type Order, removeUnits, script } from "./script";

/** With a `letter` it draws that ground, with a `type` it places one, and with neither it selects. */
export interface Tool {
  name: string;
  about?: string;
  letter?: string;
  type?: string;
}

export const SELECT: Tool = { name: "Select", about: "Click or drag a box. Delete removes the selection" };
const WALL: Tool = { name: "Wall", letter: "#", about: "Click a tile, or drag a box" };
const ERASE: Tool = { name: "Erase", letter: ".", about: "Click a unit or a tile, or drag a box" };

const USUAL_RADIUS = 0.35;
const TILE = { width: 1, height: 1 };

export class StageBoard implements Board {
  readonly camera: Camera;
  readonly pointer = new Pointer(this);
  readonly selection = signal<number[]>([]);
  readonly tool = signal(SELECT);
  readonly tools: Tool[];
  /** Who owns the next unit, and when the next order is given. */
  readonly player = signal(1);
  readonly tick = signal(1);
  readonly hand = new Hand(
    () => this.size,
    (order) => this.give(order),
  );
  private readonly allLooks: Looks;
  private readonly terrain = computed(() => new Terrain(script.value.setup.map, this.rules));

  private readonly scene = computed((): Scene => {
    const units = script.value.setup.units.map(({ type, player = 0, x, y }, i) => {
      const { hp = 0, amount = 0, radius = USUAL_RADIUS } = this.allLooks.of(type).rule;
      const size = this.footprint(type);
      return Object.assign(new Unit(i + 1, 0), {
        type,
        player,
        x,
        y,
        lastX: x,
        lastY: y,
        hp,
        amount,
        radius: size ? size.width / 2 : radius,
        depth: size && size.width !== size.height ? size.height / 2 : 0,
      });
    });
    return { ...emptyScene(0), units: new Map(units.map((unit) => [unit.id, unit])) };
  });

  /** The selected units that an order goes to: those of one player. */
  readonly addressed = computed(() => {
    const owned = this.selection.value.flatMap((id) => this.scene.value.units.get(id) ?? []).filter(this.isOwn);
    return owned.filter(({ player }) => player === owned[0]?.player);
  });

  constructor(
    readonly rules: Rules,
    private readonly size: Size,
  ) {
    this.camera = new Camera(size);
    this.allLooks = new Looks(rules);
    const grounds = Object.entries(rules.ground ?? {}).map(([name, { letter }]) => ({ ...WALL, name, letter }));
    const types = Object.entries(rules.units ?? {}).map(([type, { about }]) => ({ name: type, type, about }));
    this.tools = [SELECT, WALL, ...grounds, ERASE, ...types];
  }

  units = (): Iterable<Unit> => this.scene.peek().units.values();

  looks = (): Looks => this.allLooks;

  isOwn(unit: Unit): boolean {
    return unit.player > 0;
  }

  /** Who would own one that is placed now. */
  ownerOf(type: string): number {
    return this.allLooks.of(type).rule.kind === "resource" ? 0 : this.player.peek();
  }

  take(tool: Tool): void {
    this.hand.disarm();
    this.selection.value = [];
    this.tool.value = tool;
  }

  remove(ids: number[]): void {
    this.selection.value = [];
    if (ids.length) removeUnits(ids);
  }

  click(point: Point, unit: Unit | undefined, event: MouseEvent): boolean {
    const tool = this.tool.peek();
    if (tool === SELECT) return this.hand.aim(point, unit, event);
    if (tool.type) this.place(tool.type, point);
    else if (tool === ERASE && unit) this.remove([unit.id]);
    else this.box(point, point);
    return true;
  }

  box(from: Point, to: Point): boolean {
    const { letter } = this.tool.peek();
    if (letter) fill(from, to, letter);
    else this.tool.value = SELECT;
    return letter !== undefined;
  }

  rightClick(point: Point, unit: Unit | undefined, event: MouseEvent): void {
    if (this.tool.peek() !== SELECT) this.take(SELECT);
    else if (!this.hand.disarm() && this.addressed.peek().length) this.hand.rightClick(this.rules, point, unit, event);
  }

  /** Reads every signal that the picture depends on, and returns the way to draw it. */
  plan = (canvas: HTMLCanvasElement, size: Size): (() => void) => {
    const [scene, terrain, view, { inputs }] = [
      this.scene.value,
      this.terrain.value,
      this.camera.view.value,
      script.value,
    ];
    const [selection, hover, anchor] = [this.selection.value, this.pointer.hover.value, this.pointer.anchor.value];
    const [tool, armed] = [this.tool.value, this.hand.armed.value];
    return () => {
      const brush = new Brush(prepareCanvas(canvas, size, false), size, view, scene, this.allLooks, 1);
      drawGround(brush, terrain);
      inputs.forEach((order, i) => {
        const target = order.x === undefined ? scene.units.get(order.target ?? 0) : { x: order.x, y: order.y ?? 0 };
        if (!target) return;
        const [to, colour] = [brush.pixel(target), playerColour(order.player ?? 0)];
        for (const unit of order.units.flatMap((id) => scene.units.get(id) ?? []))
          brush.stroke(`${colour}a0`, 1, () => brush.line(brush.place(unit), to), [5, 4]);
        brush.stroke(colour, 1.5, () => brush.circle(to, 3.5));
        brush.label(`${i + 1} ${order.action}`, { x: to.x, y: to.y + 18 }, colour);
      });
      drawUnits(brush);
      drawSelection(brush, selection);
      const hovered = hover && !anchor && this.pointer.unitAt(hover);
      const footprint = tool === SELECT ? armed?.footprint : (tool.type && this.footprint(tool.type)) || TILE;
      if (hovered && hovered.id !== selection[0]) drawName(brush, hovered, "#e6edf3");
      if (hover && anchor) drawBox(brush, anchor, hover);
      else if (hover && footprint) drawFootprint(brush, hover, footprint);
      brush.finish();
    };
  };

  /** The tiles that it covers, unless it moves. */
  private footprint(type: string): Size | undefined {
    const { rule } = this.allLooks.of(type);
    return (rule.kind ?? "unit") === "unit" ? undefined : sizeOf(rule);
  }

  private place(type: string, point: Point): void {
    const { map, units } = script.peek().setup;
    const size = this.footprint(type) ?? TILE;
    const { width, height } = size;
    const { x, y } = cornerOf(point, size);
    const at = { x: x + width / 2, y: y + height / 2 };
    const isOpen = Array.from({ length: height }, (_, i) => map.rows[y + i]?.slice(x, x + width)).every(
      (tiles) => x >= 0 && tiles?.length === width && !tiles.includes("#"),
    );
    const isTaken = [...this.units()].some(
      (unit) =>
        Math.abs(unit.x - at.x) < unit.radius + width / 2 &&
        Math.abs(unit.y - at.y) < (unit.depth || unit.radius) + height / 2 &&
        (this.footprint(unit.type) || this.footprint(type)),
    );
    const player = this.ownerOf(type);
    if (isOpen && !isTaken) edit({}, { units: [...units, { type, ...(player && { player }), ...at }] });
    else notify(`There is no room for the ${type} there.`);
  }

  private give(order: Command): void {
    const units = this.addressed.peek();
    const given = { tick: this.tick.peek(), player: units[0]?.player, ...order, units: units.map(({ id }) => id) };
    edit({ inputs: [...script.peek().inputs, given as Order] });
  }
}
