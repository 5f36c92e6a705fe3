// The bot view. It shows the decision that a link named, and otherwise the latest by the playhead.
import type { JSX } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { getEvents } from "../api/client";
import type { Decision } from "../api/types";
import { Jump, UnitLink } from "../match/links";
import { useSession } from "../match/session";
import { PANEL_REST_MS } from "../panels/state";
import { count, groupBy, seatName } from "../ui/format";
import { useKeys } from "../ui/hooks";
import { IconButton } from "../ui/icon";
import { useLoad } from "../ui/load";
import { Fault, notify, notifyError } from "../ui/notices";
import { type Edge, findDecision, getCoverage, getDecision, type Scope } from "./decisions";
import { GraphView } from "./graph";
import { CoverageList, Trace } from "./trace";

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

function Bots({ edges }: { edges: Edge[] }): JSX.Element {
  const session = useSession();
  const side = session.side.value;
  const [tick, pinned, inspected] = [session.playback.tick.value, session.decision.value, session.unit.value];
  const graphs = useMemo(() => groupBy(edges, keyOf), [edges]);
  const owner = session.scene.peek()?.units.get(inspected ?? 0)?.player;
  const [key, setKey] = useState(keyOf(edges.find(({ player }) => player === owner) ?? (edges[0] as Edge)));
  const [acted, setActed] = useState(true);
  const [showsHeat, setShowsHeat] = useState(false);

  const { player, graph } = graphs.get(key)?.[0] ?? (edges[0] as Edge);
  const definition = side.setup.players[player - 1]?.bot?.graphs?.[graph];
  const scope: Scope = {
    match: side.id,
    player,
    graph,
    acted,
    unit: definition?.for && owner === player ? inspected : null,
  };
  const load = async (): Promise<Decision | null> => {
    const id = pinned ?? (await findDecision(scope, -1, { tick }))?.id;
    return id ? getDecision(side.id, id) : null;
  };
  const loaded = useLoad(load, [], [pinned, ...(pinned ? [] : [tick, key, acted, scope.unit])], PANEL_REST_MS);
  const isOfFormerBot = !!loaded.value && !graphs.has(keyOf(loaded.value));
  const decision = loaded.value && keyOf(loaded.value) !== key && !isOfFormerBot ? undefined : loaded.value;
  const coverage = useLoad(
    async () => (showsHeat ? getCoverage(scope) : undefined),
    [key, showsHeat],
    [side.lastTick.value],
    1000,
  );

  useEffect(() => {
    if (loaded.value?.id === pinned && graphs.has(keyOf(loaded.value))) setKey(keyOf(loaded.value));
  }, [loaded.value, pinned]);

  // Steps run one after another, so that quick presses each count.
  const steps = useRef<Promise<unknown>>(Promise.resolve());
  const step = (direction: number): void => {
    const take = async (): Promise<void> => {
      const now = session.playback.tick.peek();
      const id = session.decision.peek() ?? (decision?.tick === now ? decision.id : undefined);
      const found = await findDecision(scope, direction, { id, tick: now });
      if (found) session.go({ tick: found.tick, decision: found.id });
      else notify(`There is no ${direction > 0 ? "later" : "earlier"} decision.`);
    };
    steps.current = steps.current.then(take).catch(notifyError);
  };
  useKeys(({ key: pressed }) => {
    if (pressed === "[" || pressed === "]") step(pressed === "]" ? 1 : -1);
    return pressed === "[" || pressed === "]";
  });
  const choose = ({ currentTarget }: JSX.TargetedEvent<HTMLSelectElement>): void => {
    session.pin.value = null;
    setKey(currentTarget.value);
    currentTarget.blur();
  };

  return (
    <div class="console">
      <div class="bar">
        <select aria-label="Graph" title={definition?.about} value={key} onChange={choose}>
          {[...graphs].map(([value, [first]]) => {
            const seat = side.match.peek().players[(first?.player ?? 0) - 1];
            return (
              <option
                key={value}
                value={value}
              >{`${first?.player}: ${seat && seatName(seat)} · ${first?.graph}`}</option>
            );
          })}
        </select>
        <IconButton icon="back" label="Previous decision" keys="[" onClick={() => step(-1)} />
        <IconButton icon="forward" label="Next decision" keys="]" onClick={() => step(1)} />
        <Heading decision={decision} />
        <label class="inline" title="Skip the runs that did nothing">
          <input type="checkbox" checked={acted} onChange={() => setActed(!acted)} /> Acted
        </label>
        <button
          type="button"
          title="How often each node was reached in the whole match"
          aria-pressed={showsHeat}
          onClick={() => setShowsHeat(!showsHeat)}
        >
          Coverage
        </button>
      </div>
      <Fault error={loaded.error ?? coverage.error} />
      <div class="bot">
        {isOfFormerBot && !coverage.value ? (
          <p class="graph dim intro">
            The bot that played this seat before the fork decided this, by its graph {decision?.graph}. The parent match
            can draw it.
          </p>
        ) : (
          <GraphView
            edges={graphs.get(key) ?? edges}
            definitions={definition?.nodes ?? {}}
            decision={decision}
            coverage={coverage.value}
          />
        )}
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
  const side = useSession().side.value;
  const { value: edges, error } = useLoad(() => getEvents<Edge>(side.id, "bot_nodes"), [side]);
  if (!edges) return <Fault error={error} />;
  return edges.length ? <Bots edges={edges} /> : <p class="dim intro">No bot with a graph plays in this match.</p>;
}
