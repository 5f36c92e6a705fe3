// Stops a live match when a watch next holds.
import { effect, signal } from "@preact/signals";
import { send } from "../api/client";
import type { Match } from "../api/types";
import { find, type Question } from "../ask/questions";
import type { Session } from "../match/session";
import type { Side } from "../match/side";
import { count } from "../ui/format";
import { Latest } from "../ui/load";
import { notify, notifyError } from "../ui/notices";

export class Breakpoint {
  private readonly armed = signal<{ side: Side; when: Question } | null>(null);

  constructor(private readonly session: Session) {}

  /** What the match is to stop on, if anything. */
  of(side: Side): Question | undefined {
    return this.armed.value?.side === side ? this.armed.value.when : undefined;
  }

  /** It takes the place of any other, and sets the match running. */
  set(when: Question): void {
    const { side, commander } = this.session;
    this.armed.value = { side: side.value, when };
    if (!commander.isRunning.value) commander.toggleClock();
  }

  clear(): void {
    this.armed.value = null;
  }

  /** Goes to where it held. It stops the match once only. */
  strike(tick: number, unit: number | null): void {
    const armed = this.armed.peek();
    if (!armed) return;
    this.clear();
    const { commander, playback } = this.session;
    commander.release();
    // To a user who was following the match, this is no jump.
    if (playback.followed.peek() === armed.side) playback.seek(tick);
    this.session.go({ match: armed.side.id, tick, ...(unit && { unit }) });
    notify(`Stopped at tick ${count(tick)}, where “${armed.when.if}” holds.`);
  }

  /**
   * This page's own steps end at the very tick, by their `until`. A match that runs otherwise is searched as it grows,
   * and so is paused a moment late. Returns the way to stop.
   */
  start(): () => void {
    return effect(() => {
      const armed = this.armed.value;
      if (!armed) return;
      const { side, when } = armed;
      const lead = (when.lasting ?? 1) - 1;
      const searches = new Latest();
      let searched = side.lastTick.peek();
      const search = async (to: number): Promise<void> => {
        const isOwn = this.session.commander.driven.peek() === side;
        const [hit] =
          isOwn || to <= searched ? [] : await find(side, when, { from: Math.max(searched + 1 - lead, 0), to });
        searched = to;
        if (!hit || this.armed.peek() !== armed) return;
        if (!side.isOver.peek()) side.update(await send<Match>("PATCH", side.path, { paused: true }));
        this.strike(hit.tick + lead, hit.unit_id);
      };
      return side.lastTick.subscribe((to) => searches.offer(() => search(to).catch(notifyError)));
    });
  }
}
