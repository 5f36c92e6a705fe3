// One match on the screen. A comparison has two.
import { computed, effect, type Signal, signal } from "@preact/signals";
import { get } from "../api/client";
import type { Match, Setup } from "../api/types";
import { Terrain } from "../map/terrain";
import { Reel } from "./reel";
import { getSpans, type Span } from "./spans";

export class Side {
  readonly id: number;
  readonly match: Signal<Match>;
  readonly lastTick = computed(() => this.match.value.tick);
  readonly isOver = computed(() => this.match.value.status === "finished");
  readonly reel: Reel;
  /** The rules and bots that played the tick on the map. */
  readonly span = computed(() => this.spanAt(this.reel.scene.value?.tick ?? 0));
  /** Those that the match goes on with, and that a fork starts from. */
  readonly setup: Setup;
  readonly terrain: Terrain;
  readonly ticksPerSecond: number;

  constructor(
    match: Match,
    readonly spans: [Span, ...Span[]],
  ) {
    this.id = match.id;
    this.match = signal(match);
    this.reel = new Reel(match.id);
    this.setup = this.spanAt(Infinity).setup;
    this.terrain = new Terrain(this.setup.map);
    this.ticksPerSecond = this.setup.rules.ticks_per_second ?? 20;
  }

  static async open(id: number): Promise<Side> {
    const match = await get<Match>(`matches/${id}`);
    return new Side(match, await getSpans(match));
  }

  spanAt(tick: number): Span {
    return this.spans.findLast(({ from }) => from <= tick) ?? this.spans[0];
  }

  get path(): string {
    return `matches/${this.id}`;
  }

  /** Takes a newer reply. Replies may overtake each other, but a match never goes back. */
  update(match: Match): void {
    const known = this.match.peek();
    if (match.tick >= known.tick && JSON.stringify(match) !== JSON.stringify(known)) this.match.value = match;
  }

  /** Waits until the match is known to have run a tick. */
  async reach(tick: number): Promise<void> {
    let stop = (): void => {};
    await new Promise<void>((resolve) => {
      stop = effect(() => {
        if (this.lastTick.value >= tick) resolve();
      });
    });
    stop();
  }

  async refresh(): Promise<void> {
    this.update(await get<Match>(this.path));
  }
}
