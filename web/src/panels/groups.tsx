// Factions, families and blobs: who was dealt what, and how far each member is with each order.
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Action, BlobState, State } from "../api/types";
import { Badge } from "../map/badge";
import { AimText, UnitChips } from "../match/links";
import { useSession } from "../match/session";
import { amounts, count, groupBy, plural, seatLabel } from "../ui/format";
import { useSome } from "../ui/more";
import { Fault } from "../ui/notices";
import { Section } from "../ui/section";
import { ActionRow } from "./actions";
import { AtTick, getWorld, useAtTick } from "./tick";

const FIRST_BLOBS = 60;
const STANDINGS = ["queued", "processing", "completed"] as const;

/** Someone who holds an action that another dealt. */
interface Hand {
  action: Action;
  family?: number;
  unit?: number;
  state: string;
}

type Hands = Map<number | undefined, Hand[]>;

/** By the id of the action that dealt them. */
function handsOf({ units, families }: State): Hands {
  const hands: Hand[] = families.flatMap(({ id, actions }) =>
    actions.map((action) => ({ action, family: id, state: "" })),
  );
  for (const { id, stack = [], pending = [] } of units) {
    for (const action of stack) hands.push({ action, unit: id, state: action.suspended ? "suspended" : "running" });
    for (const action of pending) hands.push({ action, unit: id, state: "pending" });
  }
  return groupBy(hands, ({ action }) => action.parent);
}

function Job({ action, hands }: { action: Action; hands: Hands }): JSX.Element {
  const dealt = hands.get(action.id) ?? [];
  const families = dealt.flatMap(({ family }) => family ?? []);
  const members = groupBy(
    dealt.filter(({ unit }) => unit),
    (hand) => `${hand.action.action}, ${hand.state}`,
  );
  return (
    <div class="job">
      <ActionRow action={action} />
      {families.length > 0 && (
        <div class="standing">
          <span>dealt to</span>
          <span>{families.map((family) => `family ${family}`).join(", ")}</span>
        </div>
      )}
      {[...members].map(([title, some]) => (
        <div class="standing" key={title}>
          <span>{title}</span>
          <UnitChips ids={some.flatMap(({ unit }) => unit ?? [])} />
        </div>
      ))}
    </div>
  );
}

function Blob({ blob }: { blob: BlobState }): JSX.Element {
  const { selection, unit } = useSession();
  const select = (): void => {
    selection.value = blob.units;
  };
  return (
    <article class={`card blob ${blob.units.includes(unit.value ?? 0) ? "on" : ""}`} aria-label={`Blob ${blob.id}`}>
      <header>
        <Badge player={blob.player} />
        <button type="button" class="link" title="Select its members" onClick={select}>
          Blob {blob.id}
        </button>
        <span class="when">{plural(blob.units.length, "member")}</span>
      </header>
      {blob.orders.map((order, i) => (
        <div class="order" key={order.command}>
          <div>
            <span class="dim">{order.interrupt ? "!" : i + 1}</span> <b>{order.action}</b> <AimText aim={order} />
            {order.interrupt && <span class="tag">interrupt</span>}
          </div>
          {STANDINGS.filter((standing) => order[standing].length).map((standing) => (
            <div class={`standing ${standing}`} key={standing}>
              <span>{standing}</span>
              <UnitChips ids={order[standing]} />
            </div>
          ))}
        </div>
      ))}
    </article>
  );
}

function Groups({ world }: { world: State }): JSX.Element {
  const { side, unit, group } = useSession();
  const inspected = world.units.find(({ id }) => id === unit.value);
  const host = useRef<HTMLDivElement>(null);
  useEffect(() => {
    host.current?.querySelector(`.${group.value}.on`)?.scrollIntoView({ block: "start" });
  }, [group.value, inspected?.id, inspected?.blob]);
  const hands = handsOf(world);
  const jobs = (actions: Action[] = []): JSX.Element[] =>
    actions.map((action) => <Job key={action.id} action={action} hands={hands} />);
  // The inspected unit's blob comes first, and then the largest.
  const weight = (blob: BlobState): number => (blob.units.includes(unit.value ?? 0) ? 1e9 : blob.units.length);
  const blobs = world.blobs.toSorted((a, b) => weight(b) - weight(a) || a.id - b.id);
  const [shownBlobs, moreBlobs] = useSome(blobs, FIRST_BLOBS);
  const { seats } = side.value.spanAt(world.tick);
  return (
    <div ref={host}>
      <Section title="Factions" aside={<AtTick tick={world.tick} />}>
        {world.players.map(({ id, bank, upgrades = [], actions, resigned }) => (
          <article class="card" key={id} aria-label={`Faction ${id}`}>
            <header>
              <Badge player={id} />
              <b class="clip">{seatLabel(seats[id - 1] ?? { id, name: null, bot: null }, seats)}</b>
              {[...upgrades, ...(resigned ? ["resigned"] : [])].map((name) => (
                <span class="tag" key={name}>
                  {name}
                </span>
              ))}
              <span class="when">{amounts(bank)}</span>
            </header>
            {jobs(actions)}
          </article>
        ))}
      </Section>

      {world.families.length > 0 && (
        <Section title="Families">
          {world.families.map(({ id, player, units, larder, actions }) => (
            <article
              class={`card family ${player === inspected?.player && id === inspected.family ? "on" : ""}`}
              key={`${player} ${id}`}
              aria-label={`Family ${id}`}
            >
              <header>
                <Badge player={player} />
                <b>Family {id}</b>
                <UnitChips ids={units} />
                <span class="when">{amounts(larder)}</span>
              </header>
              {jobs(actions)}
            </article>
          ))}
        </Section>
      )}
      <Section title="Blobs" aside={<span class="dim">{count(blobs.length)}</span>}>
        {shownBlobs.map((blob) => (
          <Blob key={blob.id} blob={blob} />
        ))}
        {moreBlobs}
      </Section>
    </div>
  );
}

export function GroupsPanel(): JSX.Element {
  const side = useSession().side.value;
  const { value: world, error } = useAtTick((tick) => getWorld(side, tick));
  return world ? <Groups world={world} /> : <Fault error={error} />;
}
