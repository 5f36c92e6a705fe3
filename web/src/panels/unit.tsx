// The inspector: what one unit is, what it is doing, and why.
import type { JSX } from "preact";
import { get, refusal, unless } from "../api/client";
import type { UnitState, UnitType, Why } from "../api/types";
import { Badge } from "../map/badge";
import { Legend } from "../map/legend";
import { healthColour } from "../map/signs";
import { Jump, UnitChips } from "../match/links";
import { type Life, useNotes } from "../match/notes";
import { useSession } from "../match/session";
import { amounts, count, groupBy, seatLabel } from "../ui/format";
import { Fault, Warnings } from "../ui/notices";
import { Section } from "../ui/section";
import { ActionRow } from "./actions";
import { Checks, soughtIn, WhyNot } from "./checks";
import { UnitEvents } from "./events";
import { AtTick, getWorld, useAtTick } from "./tick";
import { type Fact, traitsOf } from "./traits";
import { WhySections } from "./why";

/** With nothing selected: all that is on the map, by owner and type. It is the map's legend too. */
function Roster(): JSX.Element {
  const { side, scene } = useSession();
  const { looks, seats: players } = side.value.spanAt(scene.value?.tick ?? 0);
  const owners = groupBy(scene.value?.units.values() ?? [], (unit) => unit.player);
  const seats = [...players, { id: 0, name: "Neutral", bot: null }].filter(({ id }) => owners.has(id));
  return (
    <>
      <p class="dim intro">Choose a unit to see what it is doing, and why.</p>
      <Legend looks={looks} terrain={side.value.terrain} />
      {seats.map((seat) => (
        <Section key={seat.id} title={seatLabel(seat, players)}>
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

function Facts({
  unit,
  rule,
  life,
  traits,
}: {
  unit?: UnitState;
  rule: UnitType;
  life?: Life;
  traits: Fact[];
}): JSX.Element {
  const tickLink = (tick: number, to = tick): JSX.Element => <Jump to={{ tick: to }}>{count(tick)}</Jump>;
  const most = unit?.max_hp ?? rule.hp;
  const health = unit?.hp && most && (
    <span style={{ color: healthColour(unit.hp / most) }}>{`${unit.hp} / ${most}`}</span>
  );
  const facts = {
    at: unit && `${unit.x?.toFixed(2)}, ${unit.y?.toFixed(2)}`,
    carries: amounts(unit?.carrying),
    built: unit?.progress !== undefined && `${Math.floor(unit.progress * 100)}%`,
    holds: amounts(unit?.stock),
    effects: unit?.effects?.join(", "),
    blob: unit?.blob && <Jump to={{ panel: "groups", group: "blob" }}>{unit.blob}</Jump>,
    family: unit?.family && <Jump to={{ panel: "groups", group: "family" }}>{unit.family}</Jump>,
    born: life && tickLink(life.born_tick),
    died: life?.died_tick && tickLink(life.died_tick, life.died_tick - 1),
  };
  return (
    <dl class="facts">
      {[["health", health] as Fact, ...traits, ...Object.entries(facts)]
        .filter(([, value]) => value)
        .map(([name, value], i) => (
          <div key={`${i} ${name}`}>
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
  const { side, scene, selection, camera } = useSession();
  const question = soughtIn(side.value.setup.rules).value;
  const load = async (tick: number) => {
    const path = `${side.value.path}/units/${id}/why`;
    const [not, type] = question.split(" ");
    const [world, why, whyNot] = await Promise.all([
      getWorld(side.value, tick),
      get<Why>(path, { tick, checks: true }).catch(unless(403, 404)),
      not ? get<Why>(path, { tick, not, type }).catch(unless(403)).catch(refusal) : undefined,
    ]);
    return { tick, why, question, whyNot, world, unit: world.units.find((other) => other.id === id) };
  };
  const { value, error } = useAtTick(load, [id], [question]);
  const life = useNotes().lives.value?.find(({ unit_id }) => unit_id === id);
  if (!value) return <Fault error={error} />;
  const { tick, unit, why } = value;
  const { type = "unit", player = 0 } = unit ?? why ?? {};
  const { looks, seats } = side.value.spanAt(tick);
  const [seat, { rule }] = [seats[player - 1], looks.of(type)];
  const absence = !why ? "not in this match" : why.status === "unborn" ? "not yet born" : "dead";
  const status = !unit ? absence : unit.amount === undefined ? unit.activity : `${count(unit.amount)} left`;
  const canAct = why?.status === "busy" || why?.status === "idle";
  const traits = unit ? traitsOf(unit, value.world.units, looks, scene.peek()?.units.get(id)?.stats) : [];
  const track = (): void => {
    camera.tracking.value = !camera.tracking.value;
  };
  return (
    <>
      <header class="subject">
        <Badge looks={looks} type={type} player={player} size={26} />
        <div class="grow">
          <h2 class="clip" title={rule.about}>{`${type} ${id}`}</h2>
          <p class="dim clip">
            {seat ? seatLabel(seat, seats) : "neutral"} {status && <span class="tag">{status}</span>}
          </p>
        </div>
        <AtTick tick={tick} />
        <button
          type="button"
          title="Keep it in the centre of the map (C)"
          aria-pressed={camera.tracking.value}
          onClick={track}
        >
          Track
        </button>
      </header>
      <Facts unit={unit} rule={rule} life={life} traits={traits} />
      {selection.value.length > 1 && (
        <Section title={`${count(selection.value.length)} selected`}>
          <UnitChips ids={selection.value} />
        </Section>
      )}
      {unit?.stack && <Tasks state={unit} />}
      {canAct && (
        <WhyNot
          rules={side.value.setup.rules}
          type={type}
          answer={value.question === question ? value.whyNot : undefined}
        />
      )}
      {why && why.status !== "unborn" && why.status !== "node" && <WhySections why={why} />}
      <Warnings warnings={why?.warnings} />
      {why && why.status !== "unborn" && <UnitEvents id={id} tick={Math.min(tick, life?.died_tick ?? tick)} />}
      {canAct && <Checks checks={why.checks} />}
    </>
  );
}

export function UnitPanel(): JSX.Element {
  const id = useSession().unit.value;
  return id ? <Inspector id={id} /> : <Roster />;
}
