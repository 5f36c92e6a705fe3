// What the charts can show of a player. All of it is worked out from the rules.
import type { Amounts, Rules, Totals, UnitType } from "../api/types";
import { isArmed } from "../map/looks";

export interface Measure {
  name: string;
  about: string;
  /** `rules` are those that played the tick. */
  of: (totals: Totals, rules: Rules) => number;
}

const sum = (amounts: Amounts = {}): number => Object.values(amounts).reduce((total, amount) => total + amount, 0);

const isFighter = (type: UnitType): boolean => isArmed(type) && !type.carry;

const weigh =
  (weight: (type: UnitType) => number): Measure["of"] =>
  (totals, { units = {} }) =>
    Object.entries(totals.units).reduce((total, [type, count]) => total + count * weight(units[type] ?? {}), 0);

/** The first two are shown at first. */
export function measuresOf({ units = {}, resources = [] }: Rules): Measure[] {
  const civil = weigh((type) => (isFighter(type) ? 0 : sum(type.cost)));
  const army = {
    name: "Army",
    about: "What the fighters cost",
    of: weigh((type) => (isFighter(type) ? sum(type.cost) : 0)),
  };
  return [
    {
      name: "Economy",
      about: "The bank, and what the workers and buildings cost",
      of: (totals, rules) => sum(totals.bank) + civil(totals, rules),
    },
    ...(Object.values(units).some((type) => isFighter(type) && type.cost) ? [army] : []),
    { name: "Workers", about: "Units that can carry", of: weigh((type) => (type.carry ? 1 : 0)) },
    { name: "Units", about: "Units and buildings", of: weigh(() => 1) },
    ...resources.map((name) => ({ name, about: "In the bank", of: (totals: Totals) => totals.bank[name] ?? 0 })),
  ];
}
