// Which orders to offer, worked out from the rules alone. The simulation has the last word on each.
import type { ActionRule, Argument, Rules, UnitType } from "../api/types";
import { isArmed, sizeOf } from "../map/looks";
import { amounts } from "../ui/format";
import type { Size } from "../ui/hooks";

export interface Offer {
  action: string;
  /** Chosen already, for an order that takes one. */
  type?: string;
  /** The sets of arguments that it may be given, less `type`. */
  forms: Argument[][];
  about: string;
  /** That of the building that it places. */
  footprint?: Size;
  /** Whether a formation may go with it, when it is aimed at a point. */
  marches?: boolean;
}

/** The right click needs no button. */
export const RIGHT_CLICK = "smart";

/** An order that takes any arguments is offered bare, or aimed at a unit or a point. */
const formsOf = ({ order }: ActionRule): Argument[][] => (order === true ? [[], ["target"], ["point"]] : order || []);

/** An order that needs no type. */
export function plainOffer(name: string, action: ActionRule = {}): Offer {
  const forms = formsOf(action);
  const marches = (action.channel ?? "body") === "body" && !action.places && forms.flat().includes("point");
  return { action: name, forms, about: action.about ?? "", marches };
}

const refusals = (action: ActionRule): string[] =>
  (action.refuse ?? []).flatMap((refusal) => (typeof refusal.if === "string" ? [refusal.if] : []));

/** False if a refusal starts with a test such as "speed == 0" or "not is(self, tank)" that holds for this type. */
function suits(action: ActionRule, name: string, type: UnitType): boolean {
  const names = [name, type.kind ?? "unit", ...(type.tags ?? [])];
  const needed = refusals(action).flatMap((text) => /^not is\(self, (\w+)\)($| or )/.exec(text)?.[1] ?? []);
  const lacks = (stat: "speed" | "damage" | "carry" | "holds"): boolean =>
    !(stat === "damage" ? isArmed(type) : type[stat]) &&
    refusals(action).some((text) => new RegExp(`^${stat} == 0($| or )`).test(text));
  return !(["speed", "damage", "carry", "holds"] as const).some(lacks) && needed.every((some) => names.includes(some));
}

function typesFor(rules: Rules, action: ActionRule, form: Argument[], types: UnitType[]): string[] {
  if (form.includes("amount")) return rules.resources ?? [];
  if (action.step === "cast") return types.flatMap((type) => type.abilities ?? []);
  const isFor = (made: string): boolean => {
    const unit = rules.units?.[made];
    if (action.places) return unit?.kind === "building";
    const forUpgrades = refusals(action).some((text) => text.includes("not is_upgrade(type)"));
    return forUpgrades ? !unit : unit !== undefined && unit.kind !== "building";
  };
  return types.flatMap((type) => type.makes ?? []).filter(isFor);
}

/** `types` are those of the units addressed. */
export function offersFor(rules: Rules, types: string[], toGroup: boolean): Offer[] {
  return Object.entries(rules.actions ?? {}).flatMap(([name, action]): Offer[] => {
    const able = types.flatMap((type) => {
      const rule = rules.units?.[type] ?? {};
      return suits(action, type, rule) ? [rule] : [];
    });
    if (!action.order || name === RIGHT_CLICK || !able.length || (action.for === "groups" && !toGroup)) return [];
    const plain = plainOffer(name, action);
    const { about, forms } = plain;
    const typed = forms.find((form) => form.includes("type"));
    if (!typed) return able.some((type) => type.speed || isArmed(type)) ? [plain] : [];
    return [...new Set(typesFor(rules, action, typed, able))].map((type) => {
      const cost = amounts((rules.units?.[type] ?? rules.upgrades?.[type])?.cost);
      return {
        action: name,
        type,
        forms: [typed.filter((argument) => argument !== "type")],
        about: cost ? `${about} Costs ${cost}.` : about,
        footprint: action.places ? sizeOf(rules.units?.[type]) : undefined,
      };
    });
  });
}
