// The run of ticks that the timeline shows, which all its tracks share.
import { computed, type ReadonlySignal, signal } from "@preact/signals";
import { clamp } from "../ui/format";

export type Range = [number, number];

const LEAST_TICKS = 20;

export class Axis {
  /** Null shows the whole match. */
  readonly zoomed = signal<Range | null>(null);
  readonly range = computed((): Range => this.zoomed.value ?? [0, Math.max(this.lastTick.value, LEAST_TICKS)]);

  constructor(private readonly lastTick: ReadonlySignal<number>) {}

  /** From 0 at the left edge to 1 at the right. */
  share(tick: number): number {
    const [from, to] = this.range.value;
    return (tick - from) / (to - from);
  }

  percent(tick: number): string {
    return `${this.share(tick) * 100}%`;
  }

  tickAt(share: number): number {
    const [from, to] = this.range.value;
    return from + share * (to - from);
  }

  show(from: number, ticks: number): void {
    const length = Math.max(ticks, LEAST_TICKS);
    const spare = this.lastTick.peek() - length;
    const start = clamp(from, 0, spare);
    this.zoomed.value = spare > 0 ? [start, start + length] : null;
  }

  /** Keeps the tick at `share` where it is, and then slides by a share of the width. */
  zoom(factor: number, share: number, slide: number): void {
    const [from, to] = this.range.peek();
    const length = Math.max((to - from) / factor, LEAST_TICKS);
    this.show(this.tickAt(share) + (slide - share) * length, length);
  }

  /** Turns the page when a tick is out of view. */
  reveal(tick: number): void {
    const [from, to] = this.zoomed.peek() ?? [0, Infinity];
    if (tick < from || tick > to) this.show(tick - (to - from) * (tick > to ? 0.2 : 0.8), to - from);
  }
}

/** The least of 1, 2, 5, 10, 20 and so on that is at least `least`. */
export function roundStep(least: number): number {
  const power = 10 ** Math.floor(Math.log10(Math.max(least, 1)));
  return ([1, 2, 5].find((factor) => factor * power >= least) ?? 10) * power;
}
