import { signal } from "@preact/signals";
import { clamp } from "../ui/format";
import type { Size } from "../ui/hooks";

export interface Point {
  x: number;
  y: number;
}

/** The tile in the middle of the screen, and the pixels to a tile. */
export interface View extends Point {
  scale: number;
}

const MOST_SCALE = 96;

/** One camera serves both maps of a comparison. */
export class Camera {
  readonly view = signal<View>({ x: 0, y: 0, scale: 1 });
  /** Keeps the inspected unit in the middle. */
  readonly tracking = signal(false);
  size: Size = { width: 0, height: 0 };
  private isFitted = true;

  constructor(private readonly world: Size) {}

  resize(size: Size): void {
    this.size = size;
    if (this.isFitted) this.fit();
  }

  fit(): void {
    this.isFitted = true;
    this.tracking.value = false;
    this.view.value = { x: this.world.width / 2, y: this.world.height / 2, scale: this.fittedScale() };
  }

  toWorld(pixel: Point): Point {
    const { x, y, scale } = this.view.peek();
    return { x: x + (pixel.x - this.size.width / 2) / scale, y: y + (pixel.y - this.size.height / 2) / scale };
  }

  centre({ x, y }: Point, scale = this.view.peek().scale): void {
    this.isFitted = false;
    this.view.value = { x: clamp(x, 0, this.world.width), y: clamp(y, 0, this.world.height), scale };
  }

  /** By so many pixels. */
  pan(dx: number, dy: number): void {
    const { x, y, scale } = this.view.peek();
    this.tracking.value = false;
    this.centre({ x: x - dx / scale, y: y - dy / scale });
  }

  /** Keeps the point under the pixel `about` where it is. */
  zoom(factor: number, about?: Point): void {
    const view = this.view.peek();
    const scale = clamp(view.scale * factor, this.fittedScale() / 2, Math.max(MOST_SCALE, this.fittedScale()));
    const anchor = about ? this.toWorld(about) : view;
    const kept = view.scale / scale;
    this.centre({ x: anchor.x + (view.x - anchor.x) * kept, y: anchor.y + (view.y - anchor.y) * kept }, scale);
  }

  /** Moves only if the point is near the edge or past it. */
  reveal(point: Point): void {
    const { x, y, scale } = this.view.peek();
    const reach = Math.max(Math.abs(point.x - x) / this.size.width, Math.abs(point.y - y) / this.size.height) * scale;
    if (!this.isFitted && reach > 0.42) this.centre(point);
  }

  private fittedScale(): number {
    return Math.max(Math.min(this.size.width / this.world.width, this.size.height / this.world.height) * 0.96, 0.01);
  }
}
