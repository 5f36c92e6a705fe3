// The inspector: what one unit is, what it is doing, and why.
import type { JSX } from "preact";
import type { UnitState } from "../api/types";
import { Badge } from "../map/badge";
import { healthColour } from "../map/units";
import { Jump, UnitChips } from "../match/links";
import { type Life, useNotes } from "../match/notes";
import type { Unit } from "../match/scene";
import { useSession } from "../match/session";
import { amounts, count, groupBy, seatName } from "../ui/format";
import { Fault } from "../ui/notices";
import { Section } from "../ui/section";
import { ActionRow } from "./actions";
import { useWorld } from "./state";
import { WhyChain } from "./why";

/** With nothing selected: all that is on the map, by owner and type. It is the map's legend too. */
function Roster(): JSX.Element {
  const { side, scene } = useSession();
  const { looks, seats: players } = side.value.span.value;
  const owners = groupBy(scene.value?.units.values() ?? [], (unit) => unit.player);
  const seats = [...players, { id: 0, name: "Neutral", bot: null }].filter(({ id }) => owners.has(id));
  return (
    <>
      <p class="dim intro">Choose a unit to see what it is doing, and why.</p>
      {seats.map((seat) => (
        <Section key={seat.id} title={seatName(seat)}>
          {[...groupBy(owners.get(seat.id) ?? [], (unit) => unit.type)]
            .sort(([a], [b]) => a.localeCompare(b))
            .map(([type, units]) => (
              <div class="roster" key={type} title={looks.of(type).rule.about}>
                <Badge looks={looks} type={type} player={seat.id} size={18} />
                <span class="clip">{type}</span>
                <UnitChips ids={units.map(({ id }) => id).sort((a, b) => a - b)} />
              </div>
            ))}
        </Section>
      ))}
    </>
  );
}

function Facts({ unit, state, life }: { unit?: Unit; state?: UnitState; life?: Life }): JSX.Element {
  const most = useSession().side.value.span.value.looks.of(unit?.type ?? "").rule.hp;
  const tickLink = (tick: number, to = tick): JSX.Element => <Jump to={{ tick: to }}>{count(tick)}</Jump>;
  const facts = {
    health: unit && most && <span style={{ color: healthColour(unit.hp / most) }}>{`${unit.hp} / ${most}`}</span>,
    at: unit && `${unit.x.toFixed(2)}, ${unit.y.toFixed(2)}`,
    left: unit?.amount && count(unit.amount),
    carries: unit?.load && `${unit.load} ${unit.cargo}`,
    built: unit?.site && `${Math.floor((unit.labour / unit.site) * 100)}%`,
    holds: amounts(state?.stock),
    effects: state?.effects?.join(", "),
    blob: state?.blob && <Jump to={{ panel: "groups" }}>{state.blob}</Jump>,
    family: state?.family && <Jump to={{ panel: "groups" }}>{state.family}</Jump>,
    born: life && tickLink(life.born_tick),
    died: life?.died_tick && tickLink(life.died_tick, life.died_tick - 1),
  };
  return (
    <dl class="facts">
      {Object.entries(facts)
        .filter(([, value]) => value)
        .map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}

function Tasks({ state }: { state: UnitState }): JSX.Element {
  const channels = [...groupBy(state.stack ?? [], (action) => action.channel)];
  return (
    <>
      {channels.map(([channel, stack]) => (
        <Section key={channel} title={`${channel} stack`}>
          {stack.map((action, depth) => (
            <ActionRow key={action.id} action={action} depth={depth} />
          ))}
        </Section>
      ))}
      <Section title="Pending" aside={!state.pending?.length && <span class="dim">nothing</span>}>
        {state.pending?.map((action) => (
          <ActionRow key={action.id} action={action} />
        ))}
      </Section>
    </>
  );
}

function Inspector({ id }: { id: number }): JSX.Element {
  const { side, scene, tick, selection, camera } = useSession();
  const { value: world, error } = useWorld();
  const lives = useNotes().lives.value;
  const [unit, state] = [scene.value?.units.get(id), world?.units.find((other) => other.id === id)];
  const life = lives?.find(({ unit_id }) => unit_id === id);
  const { type = "unit", player = 0 } = unit ?? state ?? life ?? {};
  const seat = side.value.span.value.seats[player - 1];
  const isUnborn = !unit && (!life || tick.value < life.born_tick);
  const absence = !life ? "not in this match" : isUnborn ? "not yet born" : state ? "out of sight" : "dead";
  const track = (): void => {
    camera.tracking.value = !camera.tracking.value;
  };
  return (
    <>
      <header class="subject">
        <Badge looks={side.value.span.value.looks} type={type} player={player} size={26} />
        <h2 title={side.value.span.value.looks.of(type).rule.about}>{`${type} ${id}`}</h2>
        <span class="dim clip">{seat ? seatName(seat) : "neutral"}</span>
        <span class="grow">
          {(unit ? unit.activity : lives) && <span class="tag">{unit?.activity ?? absence}</span>}
        </span>
        <button
          type="button"
          title="Keep it in the centre of the map (C)"
          aria-pressed={camera.tracking.value}
          onClick={track}
        >
          Track
        </button>
      </header>
      <Facts unit={unit} state={state} life={life} />
      <Fault error={error} />
      {selection.value.length > 1 && (
        <Section title={`${count(selection.value.length)} selected`}>
          <UnitChips ids={selection.value} />
        </Section>
      )}
      {state?.stack && <Tasks state={state} />}
      {!isUnborn && side.value.span.value.looks.of(type).rule.kind !== "resource" && <WhyChain unit={id} />}
    </>
  );
}

export function UnitPanel(): JSX.Element {
  const id = useSession().unit.value;
  return id ? <Inspector id={id} /> : <Roster />;
}
