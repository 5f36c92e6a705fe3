// The run of ticks that the timeline shows, which all its tracks share.
import { computed, signal } from "@preact/signals";
import type { Playback } from "../match/playback";
import { clamp } from "../ui/format";

export type Range = [number, number];

const LEAST_TICKS = 20;

export class Axis {
  /** Null shows the whole match. */
  readonly zoomed = signal<Range | null>(null);
  readonly range = computed((): Range => {
    const [last, first] = [this.playback.lastTick.value, this.playback.firstTick];
    return this.zoomed.value ?? [first, Math.max(last, first + LEAST_TICKS)];
  });

  constructor(private readonly playback: Playback) {}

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
    const [first, latest] = [this.playback.firstTick, this.playback.lastTick.peek() - length];
    const start = clamp(from, first, latest);
    this.zoomed.value = latest > first ? [start, start + length] : null;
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

const SAMPLES = 300;

/** The ticks to sample for a chart. The step is a power of two, so that they stay the same as a live match grows. */
export function samplesOf([start, end]: Range, lastTick: number): { from: number; to: number; every: number } {
  const every = 2 ** Math.max(Math.ceil(Math.log2((end - start) / SAMPLES)), 0);
  const to = Math.min(Math.ceil(end) + every, lastTick);
  return { from: Math.floor(start / every) * every, to, every };
}
