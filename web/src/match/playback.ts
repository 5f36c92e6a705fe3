// The playhead: where it is, and how it moves.
import { batch, computed, type ReadonlySignal, signal } from "@preact/signals";
import { clamp } from "../ui/format";
import type { Side } from "./side";

export const SPEEDS = [0.25, 0.5, 1, 2, 4, 8, 16, 32];

export class Playback {
  /** In ticks. Between two, the map blends from the earlier to the later. */
  readonly position = signal(0);
  readonly tick = computed(() => Math.ceil(this.position.value));
  readonly lastTick = computed(() => Math.max(...this.sides.map((side) => side.lastTick.value)));
  readonly direction = signal(0);
  readonly speed = signal(1);
  /** The match whose newest tick it keeps up with. */
  readonly followed = signal<Side | null>(null);
  readonly following = computed(() => this.followed.value !== null);

  /** `side` is the one of `sides` that the user has turned to. */
  constructor(
    private readonly sides: Side[],
    private readonly side: ReadonlySignal<Side>,
  ) {}

  get firstTick(): number {
    return Math.min(this.lastTick.peek(), ...this.sides.map((side) => side.firstTick));
  }

  nearest(tick: number): number {
    return clamp(Math.round(tick), this.firstTick, this.lastTick.peek());
  }

  seek(tick: number): void {
    batch(() => {
      this.play(0);
      this.position.value = this.nearest(tick);
    });
  }

  step(ticks: number): void {
    this.seek(this.tick.peek() + ticks);
  }

  play(direction: number): void {
    batch(() => {
      const isAtEnd = this.tick.peek() === this.lastTick.peek() && this.sides.every((side) => side.isOver.peek());
      this.position.value = direction > 0 && isAtEnd ? this.firstTick : this.tick.peek();
      this.followed.value = null;
      this.direction.value = direction;
    });
  }

  replay(): void {
    this.seek(0);
    this.play(1);
  }

  toggle(direction: number): void {
    this.play(this.direction.peek() === direction ? 0 : direction);
  }

  follow(): void {
    batch(() => {
      this.seek(this.side.peek().lastTick.peek());
      this.followed.value = this.side.peek();
      this.direction.value = 1;
    });
  }

  changeSpeed(steps: number): void {
    this.speed.value = SPEEDS[SPEEDS.indexOf(this.speed.peek()) + steps] ?? this.speed.peek();
  }

  /** Moves on by so much real time, unless the frames have not come yet. */
  advance(seconds: number, ticksPerSecond: number): void {
    const tick = this.tick.peek();
    if (!this.sides.every((side) => side.shows(tick))) return;
    const position = this.position.peek();
    // Play waits at the newest tick of a match that may go on, even if the one beside it is longer.
    const awaited =
      this.followed.peek() ??
      [this.side.peek(), ...this.sides.filter((side) => side.lastTick.peek() === this.lastTick.peek())].find(
        (side) => !side.isOver.peek() && position <= side.lastTick.peek(),
      );
    const last = (awaited ?? this).lastTick.peek();
    const behind = last - position;
    // A follower goes faster the more it lags, which smooths over the gaps between polls.
    const pace = this.following.peek()
      ? Math.max(behind * 5, ticksPerSecond / 2)
      : this.direction.peek() * this.speed.peek() * ticksPerSecond;
    const next = clamp(position + pace * seconds, Math.min(this.firstTick, last), last);
    this.position.value = next;
    if (pace < 0 ? next > this.firstTick : next < last) return;
    if (pace < 0 || !awaited || awaited.isOver.peek()) this.play(0);
    else this.followed.value = awaited;
  }
}
