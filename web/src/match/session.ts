// All that the views of an open match share.
import { batch, computed, effect, type Signal, signal } from "@preact/signals";
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import { type Address, address, branch, navigate, notePlace, showPlace, wholeNumber } from "../address";
import { epoch, queryString } from "../api/client";
import { parseQuestion, type Question, questionText } from "../ask/questions";
import { Camera } from "../map/camera";
import { Commander } from "../play/commander";
import { count } from "../ui/format";
import { notify } from "../ui/notices";
import { Playback } from "./playback";
import type { Side } from "./side";

export const PANELS = ["unit", "groups", "bot", "report", "sql", "fork", "watch", "odds"] as const;
export type Panel = (typeof PANELS)[number];

const GROUPS = ["blob", "family"] as const;
type Group = (typeof GROUPS)[number];

/** What the URL holds. */
export interface Place {
  match: number;
  tick: number | "live";
  unit: number | null;
  panel: Panel;
  decision: number | null;
  /** Which of the unit's groups the Groups panel brings into view. */
  group: Group | null;
  fog: number | null;
  /** The match beside it. */
  vs: number | null;
  /** Each as `questionText` writes it. */
  watch: string[];
}

export class Session {
  /** The match that the panels and the timeline are about. */
  readonly side: Signal<Side>;
  readonly playback: Playback;
  readonly camera: Camera;
  readonly commander = new Commander(this);
  /** The first is the one inspected. */
  readonly selection = signal<number[]>([]);
  readonly unit = computed(() => this.selection.value[0] ?? null);
  readonly panel = signal<Panel>("unit");
  /** The decision that a link named, and the tick that it led to. */
  readonly pin = signal<{ decision: number | null; tick: number } | null>(null);
  /** That decision, until the playhead moves. */
  readonly decision = computed(() =>
    this.pin.value?.tick === this.playback.tick.value ? this.pin.value.decision : null,
  );
  readonly group = signal<Group | null>(null);
  /** The player whose eyes the map is seen through, or 0. */
  readonly fog = signal(0);
  readonly watches = signal<Question[]>([]);
  /** All that is there, whatever the fog. */
  readonly scene = computed(() => this.side.value.reel.scene.value);
  /** The playhead's tick, or this match's last if the other goes on for longer. */
  readonly tick = computed(() => Math.min(this.playback.tick.value, this.side.value.lastTick.value));
  private entered?: Address;

  constructor(readonly sides: [Side, ...Side[]]) {
    this.side = signal(sides[0]);
    this.playback = new Playback(sides, this.side);
    this.camera = new Camera(sides[0].terrain);
    this.enter(address.peek());
  }

  /** Starts to follow the URL and the playhead. Returns the way to stop. */
  start(): () => void {
    // While it plays, the URL is not written for the tick alone.
    const settled = computed(() => this.href(this.playback.direction.value ? { tick: "live" } : {}));
    const stops = [
      address.subscribe((next) => this.enter(next)),
      effect(() => {
        const hash = this.href({});
        if (this.entered === address.peek()) notePlace(hash);
      }),
      effect(() => {
        void [settled.value, this.playback.following.value];
        showPlace();
      }),
      effect(() => {
        const [tick, direction, fog] = [this.playback.tick.value, this.playback.direction.value, this.fog.value];
        void epoch.value;
        for (const side of this.sides) side.show(tick, direction, fog);
      }),
      this.commander.breakpoint.start(),
      this.revealUnit(),
    ];
    return () => {
      for (const stop of stops) stop();
    };
  }

  /** The URL of the present place, with some of it changed. */
  href(change: Partial<Place>): string {
    const match = change.match ?? this.side.value.id;
    const isOpen = this.sides.some(({ id }) => id === match);
    const panel = change.panel ?? this.panel.value;
    const query: Omit<Place, "match"> & { match?: number } = {
      tick: change.tick ?? (this.playback.followed.value === this.side.value ? "live" : this.playback.tick.value),
      unit: this.unit.value,
      panel,
      decision: this.decision.value,
      group: panel === "groups" ? this.group.value : null,
      fog: (isOpen && this.fog.value) || null,
      vs: (isOpen && this.sides.find(({ id }) => id !== match)?.id) || null,
      watch: this.watches.value.map(questionText),
      ...change,
      match: undefined,
    };
    return `#/matches/${match}${queryString(query)}`;
  }

  /** Jumps, so that the browser's Back returns to here. A jump that comes after the user has left is dropped. */
  go(change: Partial<Place>): void {
    if (this.entered === address.peek()) navigate(this.href({ decision: null, group: null, ...change }));
  }

  /** Jumps in time alone, and leaves the camera where it is. */
  seek(tick: Place["tick"]): void {
    const to = tick === "live" ? tick : this.playback.nearest(tick);
    if ((to === "live" ? this.side.peek().lastTick.peek() : to) !== this.playback.tick.peek())
      branch(this.href({ tick: to, decision: null }));
    if (to === "live") this.playback.follow();
    else this.playback.seek(to);
  }

  private readonly revealing = signal(false);

  /** After a jump, brings the inspected unit into view once its tick is on the map. */
  private revealUnit(): () => void {
    return effect(() => {
      const scene = this.scene.value;
      if (!this.revealing.value || scene?.tick !== this.tick.value) return;
      const unit = scene.units.get(this.unit.value ?? 0);
      if (unit) this.camera.reveal(unit);
      this.revealing.value = false;
    });
  }

  private enter(next: Address): void {
    const { path, query } = next;
    const side = this.sides.find((other) => path === `/matches/${other.id}`);
    if (!side || next === this.entered) return;
    // Back returns to a place, and takes away no watch that was added since.
    const keepsWatches = next.isReturn && this.entered;
    this.entered = next;
    const readAll = <T>(name: string, parse: (text: string) => T | null | undefined): T[] =>
      query.getAll(name).flatMap((text) => {
        const value = parse(text) ?? null;
        if (value === null) notify(`The link's ${name}, “${text}”, is not understood, and is left out.`);
        return value === null ? [] : [value];
      });
    const read: <T>(...how: Parameters<typeof readAll<T>>) => T | null = (...how) => readAll(...how)[0] ?? null;
    const tick = read("tick", (text) => (text === "live" ? text : wholeNumber(text)));
    const unit = read("unit", wholeNumber);
    read("vs", wholeNumber);
    batch(() => {
      this.side.value = side;
      if (unit !== this.unit.peek()) this.selection.value = unit ? [unit] : [];
      this.panel.value = read("panel", (text) => PANELS.find((panel) => panel === text)) ?? "unit";
      this.group.value = read("group", (text) => GROUPS.find((group) => group === text));
      this.fog.value =
        read("fog", (text) => [0, ...side.match.peek().players.map(({ id }) => id)].find((id) => `${id}` === text)) ??
        0;
      const watches = keepsWatches
        ? this.watches.peek()
        : [...new Map(readAll("watch", parseQuestion).map((watch) => [questionText(watch), watch])).values()];
      if (JSON.stringify(watches) !== JSON.stringify(this.watches.peek())) this.watches.value = watches;
      this.revealing.value = true;
      if (typeof tick === "number") this.playback.seek(tick);
      else if (tick || !side.isOver.peek()) this.playback.follow();
      else this.playback.replay();
      const reached = this.playback.tick.peek();
      if (typeof tick === "number" && tick > reached)
        notify(`There is no tick ${count(tick)}. The last is ${count(reached)}.`);
      this.pin.value = { decision: read("decision", wholeNumber), tick: reached };
    });
  }
}

export const SessionContext = createContext<Session>(null as never);

export const useSession = (): Session => useContext(SessionContext);
