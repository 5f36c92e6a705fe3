// What the rules' mechanics add to a unit's facts.
import type { ComponentChildren } from "preact";
import type { UnitState } from "../api/types";
import { Badge } from "../map/badge";
import type { Looks } from "../map/looks";
import { UNBOUNDED } from "../map/signs";
import { UnitLink } from "../match/links";
import type { Stat } from "../match/scene";
import { count } from "../ui/format";

export type Fact = [name: string, value: ComponentChildren];

/** `world` is all units at that tick. `bounds` are the unit's stats as the map has them. */
export function traitsOf(unit: UnitState, world: UnitState[], looks: Looks, bounds: Stat[] = []): Fact[] {
  const stats = Object.entries(unit.stats ?? {}).map(([name, value]): Fact => {
    const most = bounds.find((stat) => stat.name === name)?.max ?? UNBOUNDED;
    const bar = <span style={{ color: looks.statColour(name) }}>{`${count(value)} / ${count(most)}`}</span>;
    return [name, most < UNBOUNDED ? bar : count(value)];
  });
  const statuses = Object.entries(unit.statuses ?? {}).map(([name, stacks]) => (
    <span key={name} title={looks.rules.statuses?.[name]?.about}>
      <Badge player={0} look={looks.status(name)} size={10} /> {stacks > 1 ? `${name} ×${stacks}` : name}
    </span>
  ));
  const passengers = world.filter(({ holder }) => holder === unit.id).map(({ id }) => <UnitLink key={id} id={id} />);
  return [
    ...stats,
    ["under", statuses.length > 0 && <span class="several">{statuses}</span>],
    ["is", [unit.aloft && "flying", unit.hidden && "cloaked"].filter(Boolean).join(", ")],
    ["height", unit.height],
    ["inside", unit.holder && <UnitLink id={unit.holder} />],
    ["passengers", passengers.length > 0 && <span class="several">{passengers}</span>],
  ];
}
