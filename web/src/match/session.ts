// All that the views of an open match share.
import { batch, computed, effect, type Signal, signal } from "@preact/signals";
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import { type Address, address, navigate, wholeNumber } from "../address";
import { epoch, queryString } from "../api/client";
import { Camera } from "../map/camera";
import { Commander } from "../play/commander";
import { Latest } from "../ui/load";
import { Playback } from "./playback";
import type { Side } from "./side";

export const PANELS = ["unit", "groups", "bot", "report", "sql", "fork"] as const;
export type Panel = (typeof PANELS)[number];

/** What the URL holds. */
export interface Place {
  match: number;
  tick: number | "live";
  unit: number | null;
  panel: Panel;
  decision: number | null;
  fog: number | null;
}

const URL_REST_MS = 350;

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
  /** The player whose eyes the map is seen through, or 0. */
  readonly fog = signal(0);
  readonly scene = computed(() => this.side.value.reel.scene.value);
  /** The tick on the map, which may be a moment behind the playhead. */
  readonly tick = computed(() => this.scene.value?.tick ?? this.playback.tick.value);

  constructor(readonly sides: [Side, ...Side[]]) {
    this.side = signal(sides[0]);
    this.playback = new Playback(sides);
    this.camera = new Camera(sides[0].terrain);
    this.enter(address.peek());
  }

  /** Starts to follow the URL and the playhead. Returns the way to stop. */
  start(): () => void {
    const urls = new Latest(URL_REST_MS);
    const stops = [
      address.subscribe((next) => this.enter(next)),
      effect(() => {
        const [hash, asked] = [this.href({}), address.peek()];
        urls.offer(async () => asked === address.peek() && history.replaceState(null, "", hash));
      }),
      effect(() => {
        const [tick, direction, fog] = [this.playback.tick.value, this.playback.direction.value, this.fog.value];
        void epoch.value;
        for (const { reel, lastTick } of this.sides)
          reel.show({ tick: Math.min(tick, lastTick.value), direction, fog, lastTick: lastTick.value });
      }),
      this.revealUnit(),
      () => urls.cancel(),
    ];
    return () => {
      for (const stop of stops) stop();
    };
  }

  /** The URL of the present place, with some of it changed. */
  href(change: Partial<Place>): string {
    const { match, ...query }: Place = {
      match: this.side.value.id,
      tick: change.tick ?? (this.playback.following.value ? "live" : this.playback.tick.value),
      unit: this.unit.value,
      panel: this.panel.value,
      decision: this.decision.value,
      fog: this.fog.value || null,
      ...change,
    };
    const vs = this.sides.some((side) => side.id === match) ? this.sides.find((side) => side.id !== match)?.id : null;
    return `#/matches/${match}${queryString({ ...query, vs })}`;
  }

  /** Jumps, so that the browser's Back returns to here. */
  go(change: Partial<Place>): void {
    history.replaceState(null, "", this.href({}));
    navigate(this.href({ decision: null, ...change }));
  }

  private readonly revealing = signal(false);

  /** After a jump, brings the inspected unit into view once its tick is on the map. */
  private revealUnit(): () => void {
    return effect(() => {
      const scene = this.scene.value;
      const wanted = Math.min(this.playback.tick.value, this.side.value.lastTick.value);
      if (!this.revealing.value || scene?.tick !== wanted) return;
      const unit = scene.units.get(this.unit.value ?? 0);
      if (unit) this.camera.reveal(unit);
      this.revealing.value = false;
    });
  }

  private enter({ path, query }: Address): void {
    const side = this.sides.find((other) => path === `/matches/${other.id}`);
    if (!side) return;
    const [tick, unit, fog] = ["tick", "unit", "fog"].map((name) => wholeNumber(query.get(name)));
    batch(() => {
      this.side.value = side;
      if (unit !== this.unit.peek()) this.selection.value = unit ? [unit] : [];
      this.panel.value = PANELS.find((panel) => panel === query.get("panel")) ?? "unit";
      this.fog.value = fog && fog <= side.match.peek().players.length ? fog : 0;
      this.revealing.value = true;
      if (tick != null) this.playback.seek(tick);
      else if (!side.isOver.peek() || query.has("tick")) this.playback.follow();
      else this.playback.replay();
      this.pin.value = { decision: wholeNumber(query.get("decision")), tick: this.playback.tick.peek() };
    });
  }
}

export const SessionContext = createContext<Session>(null as never);

export const useSession = (): Session => useContext(SessionContext);
