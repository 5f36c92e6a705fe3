// A button and a key for each order that suits some units.
import type { JSX } from "preact";
import { useEffect, useMemo } from "preact/hooks";
import type { Rules } from "../api/types";
import { RESERVED_KEYS } from "../match/keys";
import { clamp, words } from "../ui/format";
import { useKeys } from "../ui/hooks";
import { FORMATIONS, type Hand, MODES, type Mode } from "./hand";
import { type Offer, offersFor } from "./orders";

/** As many as fit, on a screen 1,280 wide. */
const OFFERS_IN_ROW = 6;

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

function FormationMenu({ hand }: { hand: Hand }): JSX.Element {
  return (
    <select
      aria-label="Formation"
      title="The shape that units keep on their way to a point"
      value={hand.formation.value ?? ""}
      onChange={({ currentTarget }) => {
        hand.formation.value = FORMATIONS.find((name) => name === currentTarget.value);
        currentTarget.blur();
      }}
    >
      <option value="">no formation</option>
      {FORMATIONS.map((name) => (
        <option key={name}>{name}</option>
      ))}
    </select>
  );
}

interface Props {
  hand: Hand;
  rules: Rules;
  /** Those of the units addressed. */
  types: string[];
  toGroup?: boolean;
}

function Buttons({ hand, rules, types, toGroup = false }: Props): JSX.Element {
  const offers = useMemo(() => withKeys(offersFor(rules, types, toGroup)), [types.join(), toGroup, rules]);
  useEffect(() => void hand.disarm(), [offers]);
  useKeys((event) => {
    const offer = offers.find(({ key }) => key === event.key.toLowerCase());
    if (offer) hand.choose(offer, event);
    return offer !== undefined;
  });
  if (!offers.length) return <span class="dim">Select your units, then right click or choose an order.</span>;
  return (
    <>
      {offers.some(({ marches }) => marches) && <FormationMenu hand={hand} />}
      {offers.map((offer) => (
        <button
          key={`${offer.action} ${offer.type}`}
          type="button"
          title={offer.about}
          aria-label={words(`${offer.action} ${offer.type ?? ""}`).trim()}
          aria-pressed={hand.armed.value === offer}
          onClick={(event) => hand.choose(offer, event)}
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
            value={hand.amount.value}
            onInput={({ currentTarget }) => {
              hand.amount.value = currentTarget.valueAsNumber;
            }}
          />
        </label>
      )}
    </>
  );
}

/** It has room for the type with the most orders, so that the map stays still as the selection changes. */
export function Offers(props: Props): JSX.Element {
  const { rules } = props;
  const most = useMemo(
    () => Math.max(...Object.keys(rules.units ?? {}).map((type) => offersFor(rules, [type], false).length), 0),
    [rules],
  );
  return (
    <div class="offers" style={{ "--rows": clamp(Math.ceil(most / OFFERS_IN_ROW), 2, 4) }}>
      <Buttons {...props} />
    </div>
  );
}

export function ModeMenu({ hand }: { hand: Hand }): JSX.Element {
  return (
    <select
      aria-label="Mode"
      title="Shift queues an order, and Ctrl makes it interrupt. A switch takes the place of the running interrupt"
      value={hand.mode.value}
      onChange={({ currentTarget }) => {
        hand.mode.value = currentTarget.value as Mode;
        currentTarget.blur();
      }}
    >
      {MODES.map((mode) => (
        <option key={mode}>{mode}</option>
      ))}
    </select>
  );
}
