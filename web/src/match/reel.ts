// Fetches and keeps the frames round the playhead, within a fixed budget.
import { signal } from "@preact/signals";
import { get, isPassing, RETRY_MS } from "../api/client";
import type { Frames } from "../api/types";
import { clamp } from "../ui/format";
import { Projector, type Scene } from "./scene";

const MOST_CLIPS = 12;
const UNIT_TICKS_IN_CLIP = 48_000;

/** The ticks that a reply can show. It also holds the tick before, so that motion can be blended from there. */
interface Clip {
  first: number;
  last: number;
  reply: Frames;
}

interface Wish {
  tick: number;
  /** Where play is heading: 1, -1, or 0 at rest. */
  direction: number;
  lastTick: number;
}

export class Reel {
  readonly scene = signal<Scene | null>(null);
  /** Why the tick that was asked for is not the one shown. */
  readonly error = signal<Error | undefined>(undefined);
  private clips: Clip[] = []; // least recently shown first
  private projector?: Projector;
  private wish: Wish = { tick: 0, direction: 0, lastTick: 0 };
  private fetching = false;
  private isClosed = false;

  /** `player` is the one whose fog applies, or 0. */
  constructor(
    private readonly match: number,
    readonly player: number,
  ) {}

  /** Shows the tick as soon as it is here, and reads ahead. */
  show(wish: Wish): void {
    this.wish = wish;
    const clip = this.clipAt(wish.tick);
    if (clip) {
      this.clips = [...this.clips.filter((other) => other !== clip), clip];
      if (this.projector?.reply !== clip.reply) this.projector = new Projector(clip.reply);
      this.scene.value = this.projector.seek(wish.tick);
      this.error.value = undefined;
    }
    const missing = this.fetching ? null : this.missing(clip);
    if (missing) void this.fetch(Math.max(missing[0], 0), Math.min(missing[1], wish.lastTick));
  }

  /** It asks for nothing more. */
  close(): void {
    this.isClosed = true;
  }

  private clipAt(tick: number): Clip | undefined {
    return this.clips.findLast((clip) => clip.first <= tick && tick <= clip.last);
  }

  private missing(shown?: Clip): [number, number] | null {
    const { tick, direction, lastTick } = this.wish;
    const span = Math.round(clamp(UNIT_TICKS_IN_CLIP / (this.scene.peek()?.units.size ?? Infinity), 4, 200));
    const ahead = (from: number): [number, number] => (direction > 0 ? [from, from + span] : [from - span, from]);
    // A jump asks for little, so that it lands quickly.
    if (!shown) return direction ? ahead(tick) : [tick - (span >> 4), tick + (span >> 4)];
    const edge = direction > 0 ? shown.last + 1 : shown.first - 1;
    return direction && edge >= 0 && edge <= lastTick && !this.clipAt(edge) ? ahead(edge) : null;
  }

  private async fetch(first: number, last: number): Promise<void> {
    const { tick } = this.wish;
    this.fetching = true;
    const error = await this.fetchRun(first, last).then(
      () => undefined,
      (error: Error) => error,
    );
    if (error && !this.clipAt(this.wish.tick)) this.error.value = error;
    if (isPassing(error)) await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    this.fetching = false;
    if (!this.isClosed && (!error || isPassing(error) || this.wish.tick !== tick)) this.show(this.wish);
  }

  /** The service may cut a reply short, so a run can take several. */
  private async fetchRun(first: number, last: number): Promise<void> {
    for (let from: number | null = Math.max(first - 1, 0); from !== null; ) {
      const reply: Frames = await get(`matches/${this.match}/frames`, { from, to: last, player: this.player || null });
      const clip = { first: Math.max(first, from), last: from + reply.frames.length - 1, reply };
      this.clips = [...this.clips.slice(1 - MOST_CLIPS), clip];
      from = reply.next;
    }
  }
}
