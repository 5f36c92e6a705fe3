// An open match: its maps, its panels and its timeline.
import { useComputed } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useMemo } from "preact/hooks";
import { BotPanel } from "../bot/panel";
import { RowsLegend } from "../map/rows";
import { MapView } from "../map/view";
import { OddsPanel } from "../odds/panel";
import { ForkPanel } from "../panels/fork";
import { GroupsPanel } from "../panels/groups";
import { ReportPanel } from "../panels/report";
import { SqlPanel } from "../panels/sql";
import { UnitPanel } from "../panels/unit";
import { CommandBar } from "../play/bar";
import { Timeline } from "../timeline/timeline";
import { Brand } from "../ui/brand";
import { clamp, matchName, outcome, seatName } from "../ui/format";
import { drag } from "../ui/hooks";
import { amend, kept } from "../ui/kept";
import { useLoad } from "../ui/load";
import { Fault } from "../ui/notices";
import { WatchPanel } from "../watch/panel";
import { runPlayhead, watchMatch } from "./clocks";
import { Keys } from "./keys";
import { NotesProvider } from "./notes";
import { PANELS, type Panel, Session, SessionContext, useSession } from "./session";
import { Side } from "./side";

const VIEWS: Record<Panel, { title: string; View: () => JSX.Element; share: number }> = {
  unit: { title: "Unit", View: UnitPanel, share: 0.34 },
  groups: { title: "Groups", View: GroupsPanel, share: 0.34 },
  bot: { title: "Bot", View: BotPanel, share: 0.64 },
  report: { title: "Report", View: ReportPanel, share: 0.34 },
  sql: { title: "SQL", View: SqlPanel, share: 0.52 },
  fork: { title: "Fork", View: ForkPanel, share: 0.52 },
  watch: { title: "Watch", View: WatchPanel, share: 0.34 },
  odds: { title: "Odds", View: OddsPanel, share: 0.34 },
};

function Header(): JSX.Element {
  const { side, fog } = useSession();
  const match = side.value.match.value;
  const { setup, seats } = side.value.span.value;
  useEffect(() => {
    document.title = `${matchName(match)} · Debrief`;
  }, [match.id, match.name]);
  return (
    <header class="top">
      <Brand />
      <h1>{matchName(match)}</h1>
      <span class={`status clip ${match.status}`}>{outcome(match)}</span>
      <span class="dim clip grow">
        {setup.rules.name ?? match.rules} · {match.map} · seed {setup.seed} · {match.clock} clock{match.fog && " · fog"}
      </span>
      <label class="inline" title={match.fog ? undefined : "This match has no fog: the shade only shows sight"}>
        See as
        <select
          value={fog.value}
          onChange={({ currentTarget }) => {
            fog.value = Number(currentTarget.value);
            currentTarget.blur();
          }}
        >
          <option value={0}>everyone</option>
          {seats.map((seat) => (
            <option key={seat.id} value={seat.id}>{`${seat.id}: ${seatName(seat)}`}</option>
          ))}
        </select>
      </label>
      <Keys />
    </header>
  );
}

function Panels(): JSX.Element {
  const { panel, side, sides, scene } = useSession();
  const isReady = useComputed(() => scene.value !== null || side.value.reel.error.value !== undefined);
  const shares = kept<Partial<Record<Panel, number>>>("panel widths", {});
  const { View, share } = VIEWS[panel.value];
  const usual = sides.length > 1 && panel.value === "fork" ? VIEWS.unit.share : share;
  const resize = (event: PointerEvent): void =>
    drag(event, ({ clientX }) => amend(shares, { [panel.value]: clamp(1 - clientX / innerWidth, 0.2, 0.85) }));
  return (
    <aside style={{ width: `${(shares.value[panel.value] ?? usual) * 100}%` }}>
      <div class="splitter" onPointerDown={resize} />
      <div class="tabs" role="tablist">
        {PANELS.map((name, i) => (
          <button
            key={name}
            type="button"
            role="tab"
            title={`Key ${i + 1}`}
            aria-selected={panel.value === name}
            onClick={() => {
              panel.value = name;
            }}
          >
            {VIEWS[name].title}
          </button>
        ))}
      </div>
      <div class="panel" role="tabpanel">
        {isReady.value && <View key={side.value.id} />}
      </div>
    </aside>
  );
}

/** It keeps the sides that it was first given, though they are loaded anew after a lost connection. */
function Workspace({ opened }: { opened: [Side, ...Side[]] }): JSX.Element {
  const session = useMemo(() => new Session(opened), []);
  const { sides } = session;
  useLayoutEffect(() => {
    const stops = [session.start(), runPlayhead(session), ...sides.map((side) => watchMatch(session, side))];
    return () => {
      session.commander.release();
      for (const stop of stops) stop();
      for (const side of sides) side.close();
    };
  }, []);
  return (
    <SessionContext.Provider value={session}>
      <NotesProvider>
        <Header />
        <main class="workspace">
          <div class="stage">
            <RowsLegend />
            <div class="maps">
              {sides.map((side) => (
                <MapView key={side.id} side={side} />
              ))}
            </div>
            <CommandBar />
          </div>
          <Panels />
        </main>
        <Timeline />
      </NotesProvider>
    </SessionContext.Provider>
  );
}

export function MatchPage({ ids }: { ids: number[] }): JSX.Element {
  const { value: [first, ...rest] = [], error } = useLoad(() => Promise.all(ids.map(Side.open)), []);
  if (first) return <Workspace opened={[first, ...rest]} />;
  return (
    <>
      <header class="top">
        <Brand />
      </header>
      <main class="empty">
        <Fault error={error} />
        {error && <a href="#/">All matches</a>}
      </main>
    </>
  );
}
