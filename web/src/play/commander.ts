// Gives the player's commands, tells what came of them, and works the match's clock.
import { computed, signal } from "@preact/signals";
import { connection, getEvents, send } from "../api/client";
import type { Aim, Command, Match, Reply } from "../api/types";
import type { Point } from "../map/camera";
import type { Unit } from "../match/scene";
import type { Session } from "../match/session";
import type { Side } from "../match/side";
import { clamp, words } from "../ui/format";
import { notify, notifyError } from "../ui/notices";
import { formsOf, type Offer, RIGHT_CLICK } from "./orders";

export const MODES = ["replace", "queue", "interrupt"] as const;
export type Mode = (typeof MODES)[number];

export type Addressee = { player: number } & ({ units: number[] } | { family: number } | { faction: true });

type Modifiers = Pick<MouseEvent, "shiftKey" | "ctrlKey" | "metaKey">;

const STEP_REST_MS = 100;

export class Commander {
  /** The order that waits for a click on the map. */
  readonly armed = signal<Offer | null>(null);
  readonly mode = signal<Mode>("replace");
  readonly amount = signal(100);
  /** A family or faction chosen in place of the selection. */
  readonly group = signal<Addressee | null>(null);
  /** The id of the last input that was accepted. */
  readonly sent = signal(0);
  /** The match that this page is stepping. */
  private readonly driven = signal<Side | null>(null);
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

  constructor(private readonly session: Session) {}

  /** A bot's seat is left alone, so that a stray click cannot change its record. */
  mayCommand(player: number): boolean {
    const side = this.session.side.value;
    return !side.isOver.value && player > 0 && !side.setup.players[player - 1]?.bot;
  }

  /** Gives an order at once, or arms it if it needs a place. */
  choose(offer: Offer, keys: Modifiers): void {
    const needsAim = offer.forms.every((form) => form.includes("point") || form.includes("target"));
    this.armed.value = needsAim ? offer : null;
    if (!needsAim) this.give(offer, {}, keys);
  }

  /** Whether an order was armed. */
  disarm(): boolean {
    const wasArmed = this.armed.peek() !== null;
    this.armed.value = null;
    return wasArmed;
  }

  /** Aims the armed order, if there is one. */
  aim(point: Point, unit: Unit | undefined, keys: Modifiers): boolean {
    const offer = this.armed.peek();
    if (offer && this.giveAt(offer, point, unit, keys) && !keys.shiftKey) this.disarm();
    return offer !== null;
  }

  rightClick(point: Point, unit: Unit | undefined, keys: Modifiers): void {
    const { actions = {} } = this.session.side.value.setup.rules;
    const action = actions[RIGHT_CLICK]?.order ? RIGHT_CLICK : "move";
    if (this.addressee.value) this.giveAt({ action, forms: formsOf(actions[action]), about: "" }, point, unit, keys);
    else if (this.session.selection.value.length)
      notify("Only a player's own units take orders, while the match runs. Fork it to take over from here.");
  }

  /** Pauses or resumes a realtime match. One on the step clock is stepped from here, while the playhead follows it. */
  toggleClock(): void {
    const side = this.session.side.value;
    const { clock, status } = side.match.value;
    if (status === "finished" || clock === "lockstep") return;
    const runs = !this.isRunning.value;
    this.release();
    if (runs) this.session.playback.follow();
    const patched = clock === "realtime" || status === "paused" ? this.patch({ paused: !runs }) : Promise.resolve();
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
    this.session.playback.follow();
    this.step(this.session.side.value, 1).catch(notifyError);
  }

  /** Stops stepping the match. */
  release(): void {
    this.drives++;
    this.driven.value = null;
  }

  private async step(side: Side, ticks: number): Promise<void> {
    await send("POST", `${side.path}/step`, { ticks });
    await side.refresh();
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

  private giveAt(offer: Offer, point: Point, unit: Unit | undefined, keys: Modifiers): boolean {
    const { width, height } = this.session.side.value.terrain;
    const takes = (argument: "point" | "target"): boolean => offer.forms.some((form) => form.includes(argument));
    const onMap = (value: number, side: number): number => Math.round(clamp(value, 0, side - 0.01) * 100) / 100;
    if (unit && takes("target")) this.give(offer, { target: unit.id }, keys);
    else if (takes("point")) this.give(offer, { x: onMap(point.x, width), y: onMap(point.y, height) }, keys);
    else return false;
    return true;
  }

  private give({ action, type, forms }: Offer, aim: Aim, keys: Modifiers): void {
    const { playback } = this.session;
    const side = this.session.side.value;
    if (!playback.following.value && playback.tick.value < side.lastTick.value) {
      notify("This is the past. Press L to go live, or fork the match here.");
      return;
    }
    const mode = keys.shiftKey ? "queue" : keys.ctrlKey || keys.metaKey ? "interrupt" : this.mode.value;
    const amount = forms.some((form) => form.includes("amount")) ? this.amount.value : undefined;
    playback.follow();
    this.deliver(side, { ...this.addressee.value, action, type, amount, mode, ...aim }).catch(notifyError);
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
