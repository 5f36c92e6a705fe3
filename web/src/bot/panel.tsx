// The bot view. It shows the decision that a link named, and otherwise the latest by the playhead.
import type { JSX } from "preact";
import { useEffect, useMemo, useRef } from "preact/hooks";
import type { Decision } from "../api/types";
import { Jump, UnitLink } from "../match/links";
import { useSession } from "../match/session";
import { useAtTick } from "../panels/tick";
import { count, seatName } from "../ui/format";
import { useKeys } from "../ui/hooks";
import { IconButton } from "../ui/icon";
import { amend, kept } from "../ui/kept";
import { useLoad } from "../ui/load";
import { Fault, notify, notifyError, Warnings } from "../ui/notices";
import { type BotGraph, findDecision, getCoverage, getDecision, getGraphs, type Scope } from "./decisions";
import { GraphView } from "./graph";
import { CoverageList, Trace } from "./trace";

const FIRST_SETTINGS = { graph: "", acted: true, showsHeat: false };

const keyOf = ({ player, graph }: { player: number; graph: string }): string => `${player} ${graph}`;

function Heading({ decision }: { decision?: Decision | null }): JSX.Element {
  if (!decision) return <span class="dim clip grow">{decision === null && "No such decision by this tick."}</span>;
  return (
    <span class="clip grow heading">
      <b>Decision {decision.id}</b>
      <Jump to={{ tick: decision.tick, decision: decision.id }}>tick {count(decision.tick)}</Jump>
      {decision.unit_id && <UnitLink id={decision.unit_id} />}
      <span class={decision.action_node ? "acted" : "dim"}>{decision.action_node ?? "did nothing"}</span>
    </span>
  );
}

/** `decision` is the one shown. */
function Stepper({ scope, decision }: { scope: Scope; decision?: Decision | null }): JSX.Element {
  const session = useSession();
  // Steps run one after another, so that quick presses each count.
  const steps = useRef<Promise<unknown>>(Promise.resolve());
  const step = (direction: number): void => {
    const take = async (): Promise<void> => {
      const now = session.tick.peek();
      const id = session.decision.peek() ?? (decision?.tick === now ? decision.id : undefined);
      const found = await findDecision(scope, direction, { id, tick: now });
      if (found) session.go({ tick: found.tick, decision: found.id });
      else notify(`There is no ${direction > 0 ? "later" : "earlier"} decision.`);
    };
    steps.current = steps.current.then(take).catch(notifyError);
  };
  useKeys(({ key }) => {
    if (key === "[" || key === "]") step(key === "]" ? 1 : -1);
    return key === "[" || key === "]";
  });
  return (
    <>
      <IconButton icon="back" label="Previous decision" keys="[" onClick={() => step(-1)} />
      <IconButton icon="forward" label="Next decision" keys="]" onClick={() => step(1)} />
    </>
  );
}

interface Props {
  /** Those of the bots that played the tick. */
  graphs: [BotGraph, ...BotGraph[]];
  tick: number;
  pinned?: Decision;
}

function Bots({ graphs, tick, pinned }: Props): JSX.Element {
  const session = useSession();
  const [side, inspected] = [session.side.value, session.unit.value];
  const settings = kept(`bot ${side.match.peek().uid}`, FIRST_SETTINGS);
  const { acted, showsHeat } = settings.value;
  const owner = session.scene.peek()?.units.get(inspected ?? 0)?.player;
  const wanted = pinned ? keyOf(pinned) : settings.value.graph;
  const shown =
    graphs.find((graph) => keyOf(graph) === wanted) ??
    graphs.find(({ player }) => player === (Number.parseInt(wanted, 10) || owner)) ??
    graphs[0];
  useEffect(() => pinned && amend(settings, { graph: wanted }), [pinned]);

  const { player, graph } = shown;
  const { setup, seats } = side.spanAt(tick);
  const definition = setup.players[player - 1]?.bot?.graphs?.[graph];
  const unit = owner === player ? inspected : null;
  const scope: Scope = { match: side.id, player, graph, acted, unit };
  const load = async (at: number): Promise<Decision | null> => {
    const found = pinned ? undefined : await findDecision(scope, -1, { tick: Math.min(at, shown.until - 1) });
    return pinned ?? (found && found.tick >= shown.bot_tick ? getDecision(side.id, found.id) : null);
  };
  const latest = useAtTick(load, [shown, acted, unit, pinned]);
  // When the playhead goes back, what was the latest decision may not have been made yet.
  const decision =
    pinned ??
    (latest.value && latest.value.tick > tick && !session.playback.direction.value ? undefined : latest.value);
  const loadHeat = async () => (showsHeat ? getCoverage(side.id, shown) : undefined);
  const coverage = useLoad(loadHeat, [shown, showsHeat], [side.lastTick.value], 1000);
  const choose = ({ currentTarget }: JSX.TargetedEvent<HTMLSelectElement>): void => {
    session.pin.value = null;
    amend(settings, { graph: currentTarget.value });
    currentTarget.blur();
  };

  return (
    <div class="console">
      <div class="bar">
        <select aria-label="Graph" title={definition?.about} value={keyOf(shown)} onChange={choose}>
          {seats.flatMap((seat) =>
            graphs
              .filter((other) => other.player === seat.id)
              .map((own) => (
                <option key={keyOf(own)} value={keyOf(own)}>{`${seat.id}: ${seatName(seat)} · ${own.graph}`}</option>
              )),
          )}
        </select>
        <Stepper scope={scope} decision={decision} />
        <Heading decision={decision} />
        <label class="inline" title="Skip the runs that did nothing">
          <input type="checkbox" checked={acted} onChange={() => amend(settings, { acted: !acted })} /> Acted
        </label>
        <button
          type="button"
          title="How often each node was reached, in all the ticks that this bot played"
          aria-pressed={showsHeat}
          onClick={() => amend(settings, { showsHeat: !showsHeat })}
        >
          Coverage
        </button>
      </div>
      <Fault error={latest.error ?? coverage.error} />
      <Warnings warnings={decision?.warnings} />
      <div class="bot">
        <GraphView
          edges={shown.edges}
          definitions={definition?.nodes ?? {}}
          decision={decision}
          coverage={coverage.value}
        />
        {coverage.value ? (
          <CoverageList coverage={coverage.value} />
        ) : decision ? (
          <Trace decision={decision} />
        ) : (
          <div class="trace" />
        )}
      </div>
    </div>
  );
}

export function BotPanel(): JSX.Element {
  const session = useSession();
  const [side, id] = [session.side.value, session.decision.value];
  // A program's graphs grow as it plays. While they do not, they stay the same objects, and keep their layout.
  const loaded = useLoad(() => getGraphs(side.id), [side], [side.lastTick.value], 1000);
  const all = useMemo(() => loaded.value, [useMemo(() => JSON.stringify(loaded.value), [loaded.value])]);
  const named = useLoad(async () => (id ? getDecision(side.id, id) : undefined), [side], [id]);
  const pinned = id && !named.error ? named.value : undefined;
  if (!all) return <Fault error={loaded.error} />;
  const tick = pinned?.tick ?? session.tick.value;
  const { seats } = side.spanAt(tick);
  const graphs = all.filter(
    ({ player, bot_tick, until, bot_hash }) =>
      bot_tick <= tick && tick < until && bot_hash === seats[player - 1]?.bot_hash,
  );
  const [first, ...rest] = graphs;
  // A fork of format 1 has the graphs of each seat's last bot alone.
  if (pinned && !graphs.some((graph) => keyOf(graph) === keyOf(pinned)))
    return (
      <div class="console">
        <div class="bar">
          <Heading decision={pinned} />
        </div>
        <div class="bot">
          <p class="graph dim intro">This record lacks the graph {pinned.graph}. The parent match can draw it.</p>
          <Trace decision={pinned} />
        </div>
      </div>
    );
  return (
    <>
      <Fault error={named.error} />
      {first ? (
        <Bots graphs={[first, ...rest]} tick={tick} pinned={pinned} />
      ) : (
        <p class="dim intro">No bot with a graph plays this tick.</p>
      )}
    </>
  );
}
