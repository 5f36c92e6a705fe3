// The orders for the selection, a family or a faction.
import { useComputed } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { type Session, useSession } from "../match/session";
import { seatLabel } from "../ui/format";
import type { Addressee } from "./commander";
import { ModeMenu, Offers } from "./offers";

function groupsOf({ side, scene, commander }: Session): [string, Addressee][] {
  const seats = side.value.match.value.players.filter((seat) => commander.mayCommand(seat.id));
  return seats.flatMap((seat): [string, Addressee][] => {
    const own = [...(scene.value?.units.values() ?? [])].filter((unit) => unit.player === seat.id && unit.family);
    const families = [...new Set(own.map((unit) => unit.family))].sort((a, b) => a - b);
    const owner = seats.length > 1 ? ` of ${seatLabel(seat, seats)}` : "";
    return [
      [`Faction${owner}`, { player: seat.id, faction: true }],
      ...families.map((family): [string, Addressee] => [`Family ${family}${owner}`, { player: seat.id, family }]),
    ];
  });
}

function typesOf({ scene, commander }: Session): string[] {
  const to = commander.addressee.value;
  const units = scene.value?.units;
  if (!to || !units) return [];
  const addressed =
    "units" in to
      ? to.units.flatMap((id) => units.get(id) ?? [])
      : [...units.values()].filter(
          (unit) => unit.player === to.player && ("faction" in to || unit.family === to.family),
        );
  return [...new Set(addressed.map((unit) => unit.type))].sort();
}

export function CommandBar(): JSX.Element | null {
  const session = useSession();
  const { commander } = session;
  // As text, these change far less often than the scene does.
  const types: string[] = JSON.parse(useComputed(() => JSON.stringify(typesOf(session))).value);
  const groups: [string, Addressee][] = JSON.parse(useComputed(() => JSON.stringify(groupsOf(session))).value);
  useEffect(() => {
    commander.group.value = null;
  }, [session.selection.value]);
  if (!groups.length) return null;
  return (
    <div class="orders" role="toolbar" aria-label="Orders">
      <div class="addressing">
        <select
          aria-label="Who gets the order"
          value={JSON.stringify(commander.group.value)}
          onChange={({ currentTarget }) => {
            commander.group.value = JSON.parse(currentTarget.value);
            currentTarget.blur();
          }}
        >
          <option value="null">Selection</option>
          {groups.map(([title, group]) => (
            <option key={title} value={JSON.stringify(group)}>
              {title}
            </option>
          ))}
        </select>
        <ModeMenu hand={commander.hand} />
      </div>
      <Offers
        hand={commander.hand}
        rules={session.side.value.setup.rules}
        types={types}
        toGroup={commander.group.value !== null}
      />
    </div>
  );
}
