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
  /** All that is there, whatever the fog. */
  readonly reel: Reel;
  /** What the map shows: that, or what one player sees. */
  readonly seen: Signal<Reel>;
  /** The rules and bots that played the tick on the map. */
  readonly span = computed(() => this.spanAt(this.seen.value.scene.value?.tick ?? 0));
  /** Those that the match goes on with, and that a fork starts from. */
  readonly setup: Setup;
  readonly terrain: Terrain;
  readonly ticksPerSecond: number;
  /** That of the state that it was started from. Before it, the map is empty. */
  readonly firstTick: number;

  constructor(
    match: Match,
    readonly spans: [Span, ...Span[]],
  ) {
    this.id = match.id;
    this.match = signal(match);
    this.reel = new Reel(match.id, 0);
    this.seen = signal(this.reel);
    this.setup = this.spanAt(Infinity).setup;
    this.terrain = new Terrain(this.setup.map, this.setup.rules);
    this.ticksPerSecond = this.setup.rules.ticks_per_second ?? 20;
    this.firstTick = this.setup.state?.globals[0]?.tick ?? 0;
  }

  static async open(id: number): Promise<Side> {
    const match = await get<Match>(`matches/${id}`);
    return new Side(match, await getSpans(match));
  }

  spanAt(tick: number): Span {
    return this.spans.findLast(({ from }) => from <= tick) ?? this.spans[0];
  }

  /** A player and its team-mates. */
  teamOf(player: number): number[] {
    const { players } = this.setup;
    const own = players[player - 1]?.team;
    return own ? players.flatMap(({ team }, i) => (team === own ? [i + 1] : [])) : [player];
  }

  get path(): string {
    return `matches/${this.id}`;
  }

  /** Asks for a tick, or for the last if there is no such. `player` is the one to see as, or 0. */
  show(tick: number, direction: number, player: number): void {
    const { tick: lastTick } = this.match.value;
    const before = this.seen.peek();
    if (player !== before.player) {
      if (before.player) before.close();
      this.seen.value = player ? new Reel(this.id, player) : this.reel;
    }
    for (const reel of this.reels) reel.show({ tick: Math.min(tick, lastTick), direction, lastTick });
  }

  /** Whether what was asked for has come. */
  shows(tick: number): boolean {
    return this.reels.every((reel) => reel.scene.peek()?.tick === Math.min(tick, this.lastTick.peek()));
  }

  close(): void {
    for (const reel of this.reels) reel.close();
  }

  private get reels(): Reel[] {
    return [...new Set([this.reel, this.seen.peek()])];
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
