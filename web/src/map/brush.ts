// What every layer of the map draws with.
import type { Motion, Scene, Unit } from "../match/scene";
import { clamp } from "../ui/format";
import type { Size } from "../ui/hooks";
import type { Point, View } from "./camera";
import type { Looks } from "./looks";

/** Units stay legible when the map is small. */
const LEAST_RADIUS = 3;

export class Brush {
  readonly scale: number;
  /** Read once, since each reading is a call into the browser. */
  readonly ratio = devicePixelRatio;
  private readonly left: number;
  private readonly top: number;
  private readonly labels: [string, Point, string][] = [];

  constructor(
    readonly context: CanvasRenderingContext2D,
    readonly size: Size,
    view: View,
    readonly scene: Scene,
    readonly looks: Looks,
    /** How far on the way from the last tick to this one: 0 to 1. */
    readonly blend: number,
  ) {
    this.scale = view.scale;
    this.left = size.width / 2 - view.x * view.scale;
    this.top = size.height / 2 - view.y * view.scale;
  }

  pixel({ x, y }: Point): Point {
    return { x: this.left + x * this.scale, y: this.top + y * this.scale };
  }

  place(unit: Motion): Point {
    return this.pixel(blended(unit, this.blend));
  }

  /** Half of its width and of its height, as it is drawn. */
  half({ type, radius, depth }: Unit): Point {
    const { kind } = this.looks.of(type).rule;
    const inset = Math.min(radius, depth || radius) * (kind === "resource" ? 0.22 : kind === "building" ? 0.06 : 0);
    const x = Math.max((radius - inset) * this.scale, LEAST_RADIUS);
    return { x, y: depth ? Math.max((depth - inset) * this.scale, LEAST_RADIUS) : x };
  }

  /** Adds a ring round it to the path, or a frame if it is oblong. */
  surround(unit: Unit, margin: number): void {
    const [at, half] = [this.place(unit), this.half(unit)];
    const [x, y] = [half.x + margin + 2, half.y + margin + 2];
    if (unit.depth) this.context.roundRect(at.x - x, at.y - y, x * 2, y * 2, 4);
    else this.circle(at, half.x * 1.42 + margin);
  }

  /** Puts a sprite's middle at a point. On whole pixels it is copied, not resampled. */
  stamp(sprite: ImageBitmap, { x, y }: Point): void {
    const { width, height } = sprite;
    const { ratio } = this;
    const left = Math.round(x * ratio - width / 2);
    const top = Math.round(y * ratio - height / 2);
    this.context.drawImage(sprite, left / ratio, top / ratio, width / ratio, height / ratio);
  }

  shows({ x, y }: Point, margin: number): boolean {
    return x > -margin && y > -margin && x < this.size.width + margin && y < this.size.height + margin;
  }

  line(from: Point, to: Point): void {
    this.context.moveTo(from.x, from.y);
    this.context.lineTo(to.x, to.y);
  }

  circle({ x, y }: Point, radius: number): void {
    this.context.moveTo(x + radius, y);
    this.context.arc(x, y, radius, 0, Math.PI * 2);
  }

  /** Strokes the path that `trace` makes. */
  stroke(colour: string, width: number, trace: () => void, dash?: number[]): void {
    this.context.strokeStyle = colour;
    this.context.lineWidth = width;
    if (dash) this.context.setLineDash(dash);
    this.context.beginPath();
    trace();
    this.context.stroke();
    if (dash) this.context.setLineDash([]);
  }

  /** Labels wait for `finish`, so that nothing covers them. */
  label(text: string, at: Point, colour: string): void {
    this.labels.push([text, at, colour]);
  }

  finish(): void {
    for (const label of this.labels) this.drawLabel(...label);
  }

  private drawLabel(text: string, at: Point, colour: string): void {
    const { context } = this;
    Object.assign(context, { font: "11px system-ui, sans-serif", textAlign: "center", textBaseline: "middle" });
    const width = context.measureText(text).width + 10;
    if (!this.shows(at, 24)) return;
    const x = clamp(at.x, width / 2, this.size.width - width / 2);
    const y = clamp(at.y, 8, this.size.height - 8);
    context.fillStyle = "#0d1117d8";
    context.beginPath();
    context.roundRect(x - width / 2, y - 8, width, 16, 4);
    context.fill();
    context.fillStyle = colour;
    context.fillText(text, x, y + 0.5);
  }
}

export const blended = (unit: Motion, blend: number): Point => ({
  x: unit.lastX + (unit.x - unit.lastX) * blend,
  y: unit.lastY + (unit.y - unit.lastY) * blend,
});
