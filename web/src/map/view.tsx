// One match's map.
import { computed, type ReadonlySignal } from "@preact/signals";
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { type Session, useSession } from "../match/session";
import type { Side } from "../match/side";
import { amounts, clamp, count, matchName, plural, seatLabel } from "../ui/format";
import { prepareCanvas, type Size } from "../ui/hooks";
import { IconButton } from "../ui/icon";
import { Fault } from "../ui/notices";
import { Badge } from "./badge";
import { Brush, blended } from "./brush";
import { MapCanvas } from "./canvas";
import { drawFog, drawGround } from "./ground";
import { Minimap } from "./minimap";
import { drawBlobs, drawBox, drawFootprint, drawName, drawSelection } from "./overlays";
import { type Board, Pointer } from "./pointer";
import { drawHeat, drawPoints, rowStyle, type Spot, spotAt, spotsOf } from "./rows";
import { drawUnits } from "./units";

/** As many as show without scrolling. */
const SCORE_ROWS = 4;

function boardOf(session: Session, side: Side, spots: ReadonlySignal<Spot[]>): Board {
  const { camera, selection, commander } = session;
  return {
    camera,
    selection,
    units: () => side.seen.peek().scene.peek()?.units.values() ?? [],
    looks: () => side.span.peek().looks,
    isOwn: (unit) => commander.mayCommand(unit.player),
    press() {
      session.side.value = side;
    },
    click(point, unit, event) {
      if (commander.hand.aim(point, unit, event)) return true;
      const spot = spotAt(spots.peek(), point, camera.view.peek().scale);
      if (spot && !unit) session.go(spot.place);
      return spot !== undefined && !unit;
    },
    rightClick: (point, unit, event) => commander.hand.disarm() || commander.rightClick(point, unit, event),
  };
}

function plan(session: Session, side: Side, pointer: Pointer, spots: Spot[], canvas: HTMLCanvasElement, size: Size) {
  const { camera, playback, commander } = session;
  const [scene, view, fog] = [side.seen.value.scene.value, camera.view.value, session.fog.value];
  const [selection, hover, anchor] = [session.selection.value, pointer.hover.value, pointer.anchor.value];
  const [position, armed, style] = [playback.position.value, commander.hand.armed.value, rowStyle.value];
  const tracked = camera.tracking.value && side === session.side.value && scene?.units.get(selection[0] ?? 0);
  return () => {
    if (!scene) return;
    const blend = clamp(position - scene.tick + 1, 0, 1);
    const centre = tracked ? blended(tracked, blend) : view;
    if (centre.x !== view.x || centre.y !== view.y) camera.centre(centre);
    const { looks } = side.spanAt(scene.tick);
    const brush = new Brush(prepareCanvas(canvas, size, false), size, camera.view.peek(), scene, looks, blend);
    drawGround(brush, side.terrain);
    if (fog) drawFog(brush, side.terrain, side.teamOf(fog));
    if (style === "Heat") drawHeat(brush, spots, side.terrain);
    drawBlobs(brush, selection);
    if (style === "Points") drawPoints(brush, spots);
    drawUnits(brush);
    drawSelection(brush, selection);
    const hovered = hover && !anchor && pointer.unitAt(hover);
    if (hovered && (selection.length > 1 || hovered.id !== selection[0])) drawName(brush, hovered, "#e6edf3");
    const spot = hover && !hovered && spotAt(spots, hover, brush.scale);
    if (spot) brush.label(spot.text, { ...brush.pixel(spot), y: brush.pixel(spot).y - 18 }, "#e6edf3");
    if (hover && anchor) drawBox(brush, anchor, hover);
    if (hover && armed?.footprint) drawFootprint(brush, hover, armed.footprint);
    brush.finish();
    canvas.dataset.tick = String(scene.tick);
  };
}

function Scoreboard({ side }: { side: Side }): JSX.Element {
  const totals = side.seen.value.scene.value?.players ?? [];
  const { seats } = side.span.value;
  return (
    <ul class="scores" aria-label="Players" style={{ "--across": Math.max(Math.ceil(seats.length / SCORE_ROWS), 2) }}>
      {seats.map((seat) => {
        const own = totals.find(({ id }) => id === seat.id);
        const units = Object.values(own?.units ?? {}).reduce((sum, some) => sum + some, 0);
        const held = amounts({ ...own?.bank, ...own?.stats });
        const team = side.setup.players[seat.id - 1]?.team;
        return (
          <li key={seat.id} title={`${amounts(own?.units)}\n${held}`.trim()}>
            <Badge player={seat.id} />
            <b class="clip">{seatLabel(seat, seats)}</b>
            {team && <span class="tag">team {team}</span>}
            <span class="dim clip">
              {own ? [plural(units, "unit"), held].join(" · ") : side.seen.value.scene.value && "hidden"}
            </span>
          </li>
        );
      })}
    </ul>
  );
}

function Caption({ side }: { side: Side }): JSX.Element {
  const session = useSession();
  const { sides, playback } = session;
  const match = side.match.value;
  const other = sides.find(({ id }) => id !== side.id) ?? side;
  const close = (): void =>
    session.go({ match: other.id, tick: Math.min(playback.tick.peek(), other.lastTick.peek()), vs: null });
  return (
    <h2>
      {match.name && <span class="dim">Match {match.id}</span>}
      <span class="clip grow">{matchName(match)}</span>
      {playback.tick.value > match.tick && <span class="dim clip">ends at {count(match.tick)}</span>}
      <IconButton icon="close" label={`Close match ${match.id}`} onClick={close} />
    </h2>
  );
}

export function MapView({ side }: { side: Side }): JSX.Element {
  const session = useSession();
  const { commander, sides } = session;
  const spots = useMemo(() => computed(() => spotsOf(side.id, sides)), []);
  const pointer = useMemo(() => new Pointer(boardOf(session, side, spots)), []);
  return (
    <section class={`map ${sides.length > 1 && session.side.value === side ? "on" : ""}`}>
      {sides.length > 1 && <Caption side={side} />}
      <MapCanvas
        label={`Map of match ${side.id}`}
        pointer={pointer}
        isAiming={commander.hand.armed.value !== null}
        plan={(canvas, size) => plan(session, side, pointer, spots.value, canvas, size)}
      >
        <Fault error={side.seen.value.error.value ?? side.reel.error.value} />
        <Minimap side={side} />
      </MapCanvas>
      <Scoreboard side={side} />
    </section>
  );
}
