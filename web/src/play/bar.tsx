// The orders for the selection, a family or a faction.
import { useComputed } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useMemo } from "preact/hooks";
import { RESERVED_KEYS } from "../match/keys";
import { type Session, useSession } from "../match/session";
import { seatName, words } from "../ui/format";
import { useKeys } from "../ui/hooks";
import { type Addressee, MODES, type Mode } from "./commander";
import { type Offer, offersFor } from "./orders";

function groupsOf({ side, scene, commander }: Session): [string, Addressee][] {
  const seats = side.value.match.value.players.filter((seat) => commander.mayCommand(seat.id));
  return seats.flatMap((seat): [string, Addressee][] => {
    const own = [...(scene.value?.units.values() ?? [])].filter((unit) => unit.player === seat.id && unit.family);
    const families = [...new Set(own.map((unit) => unit.family))].sort((a, b) => a - b);
    const owner = seats.length > 1 ? ` of ${seatName(seat)}` : "";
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

/** Each order gets the first free letter of the type that it makes, or of its name, or else a rare one. */
function withKeys(offers: Offer[]): (Offer & { key?: string })[] {
  const taken = new Set(RESERVED_KEYS);
  return offers.map((offer) => {
    const key = [...(offer.type ?? ""), ...offer.action, ..."xyzqjw"].find(
      (letter) => /[a-z]/.test(letter) && !taken.has(letter),
    );
    if (key) taken.add(key);
    return { ...offer, key };
  });
}

function Orders(): JSX.Element {
  const session = useSession();
  const { commander, side } = session;
  // As text, this changes far less often than the scene does.
  const types = useComputed(() => JSON.stringify(typesOf(session))).value;
  const toGroup = commander.group.value !== null;
  const offers = useMemo(() => {
    const { rules } = side.value.setup;
    const addressed = (JSON.parse(types) as string[]).map((type) => rules.units?.[type] ?? {});
    return withKeys(offersFor(rules, addressed, toGroup));
  }, [types, toGroup, side.value]);
  useEffect(() => void commander.disarm(), [offers]);
  useKeys((event) => {
    const offer = offers.find(({ key }) => key === event.key.toLowerCase());
    if (offer) commander.choose(offer, event);
    return offer !== undefined;
  });
  if (!offers.length) return <span class="dim">Select your units, then right click or choose an order.</span>;
  return (
    <>
      {offers.map((offer) => (
        <button
          key={`${offer.action} ${offer.type}`}
          type="button"
          title={offer.about}
          aria-label={words(`${offer.action} ${offer.type ?? ""}`).trim()}
          aria-pressed={commander.armed.value === offer}
          onClick={(event) => commander.choose(offer, event)}
        >
          {words(offer.action)} {offer.type} {offer.key && <kbd>{offer.key}</kbd>}
        </button>
      ))}
      {offers.some((offer) => offer.forms.flat().includes("amount")) && (
        <label class="inline">
          Amount
          <input
            type="number"
            min={1}
            value={commander.amount.value}
            onInput={({ currentTarget }) => {
              commander.amount.value = currentTarget.valueAsNumber;
            }}
          />
        </label>
      )}
    </>
  );
}

export function CommandBar(): JSX.Element | null {
  const session = useSession();
  const { commander } = session;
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
        <select
          aria-label="Mode"
          title="Shift queues an order, and Ctrl makes it interrupt"
          value={commander.mode.value}
          onChange={({ currentTarget }) => {
            commander.mode.value = currentTarget.value as Mode;
            currentTarget.blur();
          }}
        >
          {MODES.map((mode) => (
            <option key={mode}>{mode}</option>
          ))}
        </select>
      </div>
      <div class="offers">
        <Orders />
      </div>
    </div>
  );
}
