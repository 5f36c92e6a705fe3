// Gives the player's commands, tells what came of them, and works the match's clock.
import { computed, signal } from "@preact/signals";
import { connection, getEvents, send } from "../api/client";
import type { Command, Match, Reply } from "../api/types";
import type { Point } from "../map/camera";
import type { Unit } from "../match/scene";
import type { Session } from "../match/session";
import type { Side } from "../match/side";
import { words } from "../ui/format";
import { notify, notifyError } from "../ui/notices";
import { Breakpoint } from "./breakpoint";
import { Hand, type Modifiers } from "./hand";

export type Addressee = { player: number } & ({ units: number[] } | { family: number } | { faction: true });

const STEP_REST_MS = 100;

export class Commander {
  readonly hand = new Hand(
    () => this.session.side.value.terrain,
    (order) => this.give(order),
  );
  readonly breakpoint: Breakpoint;
  /** A family or faction chosen in place of the selection. */
  readonly group = signal<Addressee | null>(null);
  /** The id of the last input that was accepted. */
  readonly sent = signal(0);
  /** The match that this page is stepping. */
  readonly driven = signal<Side | null>(null);
  private drives = 0;
  private stepping: Promise<void> = Promise.resolve();

  readonly addressee = computed((): Addressee | null => {
    const units = this.session.selection.value.flatMap((id) => this.session.scene.value?.units.get(id) ?? []);
    const player = units.find((unit) => this.mayCommand(unit.player))?.player;
    const own = units.filter((unit) => unit.player === player).map((unit) => unit.id);
    return this.group.value ?? (player ? { player, units: own } : null);
  });

  readonly isRunning = computed(() => {
    const { clock, status } = this.session.side.value.match.value;
    return status === "running" && (clock !== "step" || this.driven.value === this.session.side.value);
  });

  constructor(private readonly session: Session) {
    this.breakpoint = new Breakpoint(session);
  }

  /** A bot's seat is left alone, so that a stray click cannot change its record. */
  mayCommand(player: number): boolean {
    const side = this.session.side.value;
    return !side.isOver.value && player > 0 && !side.setup.players[player - 1]?.bot;
  }

  rightClick(point: Point, unit: Unit | undefined, keys: Modifiers): void {
    if (this.addressee.value) this.hand.rightClick(this.session.side.value.setup.rules, point, unit, keys);
    else if (this.session.selection.value.length)
      notify("Only a player's own units take orders, while the match runs. Fork it to take over from here.");
  }

  /** Pauses or resumes the match. One on the step clock is stepped from here, while the playhead follows it. */
  toggleClock(): void {
    const side = this.session.side.value;
    const { clock, status } = side.match.value;
    if (status === "finished") return;
    const runs = !this.isRunning.value;
    this.release();
    if (runs) this.session.seek("live");
    const patched = clock !== "step" || status === "paused" ? this.patch({ paused: !runs }) : Promise.resolve();
    if (runs && clock === "step") patched.then(() => this.drive(side));
  }

  /** Plays or pauses. A match that this page is stepping is held too, and the playhead rests at its newest tick. */
  togglePlay(direction: number): void {
    const { playback } = this.session;
    const side = this.driven.peek();
    this.release();
    playback.toggle(direction);
    const tick = playback.tick.peek();
    const rest = (): unknown =>
      side && !playback.direction.peek() && playback.tick.peek() === tick && playback.seek(side.lastTick.peek());
    this.stepping.then(rest, rest);
  }

  patch(change: { paused?: boolean; speed?: number }): Promise<void> {
    const side = this.session.side.value;
    return send<Match>("PATCH", side.path, change).then((match) => side.update(match), notifyError);
  }

  stepOnce(): void {
    this.session.seek("live");
    this.step(this.session.side.value, 1).catch(notifyError);
  }

  /** Stops stepping the match. */
  release(): void {
    this.drives++;
    this.driven.value = null;
  }

  private async step(side: Side, ticks: number): Promise<void> {
    const until = this.breakpoint.of(side);
    const { stopped_by: stop, tick } = await send<Reply<"postStep">>("POST", `${side.path}/step`, { ticks, until });
    await side.refresh();
    if (stop) this.breakpoint.strike(tick, stop.unit_id as number | null);
  }

  private async drive(side: Side): Promise<void> {
    const drive = ++this.drives;
    this.driven.value = side;
    const goesOn = (): boolean =>
      drive === this.drives && !side.isOver.peek() && this.session.playback.followed.peek() === side;
    try {
      for (let owed = 1, before = performance.now(); goesOn(); ) {
        if (owed >= 1) this.stepping = this.step(side, Math.floor(owed));
        await this.stepping;
        await new Promise((resolve) => setTimeout(resolve, STEP_REST_MS));
        const seconds = Math.min((performance.now() - before) / 1000, 0.5);
        owed = (owed % 1) + seconds * side.ticksPerSecond * this.session.playback.speed.peek();
        before = performance.now();
      }
    } catch (error) {
      notifyError(error as Error);
    }
    if (drive === this.drives) this.release();
  }

  private give(order: Command): void {
    const { playback } = this.session;
    const side = this.session.side.value;
    if (!playback.following.value && playback.tick.value < side.lastTick.value) {
      notify("This is the past. Press L to go live, or fork the match here.");
      return;
    }
    playback.follow();
    this.deliver(side, { ...this.addressee.value, ...order }).catch(notifyError);
  }

  private async deliver(side: Side, command: Command): Promise<void> {
    const unheard = (error: Error): never => {
      if (connection.peek() === "lost") notify(`${command.action} got no reply, and will not be sent again.`);
      throw error;
    };
    const reply = await send<Reply<"postCommands">>("POST", `${side.path}/commands`, command).catch(unheard);
    const [receipt] = reply.inputs;
    if (!receipt) return;
    const { id, tick } = receipt;
    this.sent.value = id;
    await side.reach(tick);
    const query = { input_id: id, from: tick, to: tick };
    const [fate] = await getEvents<{ status: string; reason: string | null }>(side.id, "commands", query);
    // Of a whole family or faction, only some are expected to be able.
    const isAsMeant = fate?.status === "partial" && fate.reason === "cannot" && !command.units;
    if (fate && fate.status !== "applied" && !isAsMeant)
      notify(
        `${command.action} was refused${fate.status === "partial" ? " by some units" : ""}: ${words(fate.reason ?? "")}`,
      );
  }
}
