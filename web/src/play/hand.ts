// An order on its way from a button or a right click to a whole command, in a match or on the stage.
import { signal } from "@preact/signals";
import type { Aim, Command, Rules } from "../api/types";
import type { Point } from "../map/camera";
import type { Unit } from "../match/scene";
import { clamp } from "../ui/format";
import type { Size } from "../ui/hooks";
import { type Offer, plainOffer, RIGHT_CLICK } from "./orders";

export const MODES = ["replace", "queue", "interrupt", "switch"] as const;
export type Mode = (typeof MODES)[number];

export const FORMATIONS = ["box", "line", "keep"] as const;

export type Modifiers = Pick<MouseEvent, "shiftKey" | "ctrlKey" | "metaKey">;

export class Hand {
  /** The order that waits for a click on the map. */
  readonly armed = signal<Offer | null>(null);
  readonly mode = signal<Mode>("replace");
  readonly formation = signal<Command["formation"]>(undefined);
  readonly amount = signal(100);

  /** `deliver` gets each order, and adds who it is for. */
  constructor(
    private readonly world: () => Size,
    private readonly deliver: (order: Command) => void,
  ) {}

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

  rightClick({ actions = {} }: Rules, point: Point, unit: Unit | undefined, keys: Modifiers): void {
    const action = actions[RIGHT_CLICK]?.order ? RIGHT_CLICK : "move";
    this.giveAt(plainOffer(action, actions[action]), point, unit, keys);
  }

  private giveAt(offer: Offer, point: Point, unit: Unit | undefined, keys: Modifiers): boolean {
    const { width, height } = this.world();
    const takes = (argument: "point" | "target"): boolean => offer.forms.some((form) => form.includes(argument));
    const onMap = (value: number, side: number): number => Math.round(clamp(value, 0, side - 0.01) * 100) / 100;
    if (unit && takes("target")) this.give(offer, { target: unit.id }, keys);
    else if (takes("point")) this.give(offer, { x: onMap(point.x, width), y: onMap(point.y, height) }, keys);
    else return false;
    return true;
  }

  private give({ action, type, forms, marches }: Offer, aim: Aim, keys: Modifiers): void {
    const mode = keys.shiftKey ? "queue" : keys.ctrlKey || keys.metaKey ? "interrupt" : this.mode.value;
    const amount = forms.some((form) => form.includes("amount")) ? this.amount.value : undefined;
    const formation = marches && aim.x !== undefined ? this.formation.value : undefined;
    this.deliver({ action, type, amount, mode, formation, ...aim });
  }
}
