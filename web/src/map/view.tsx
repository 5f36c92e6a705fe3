// One match's map.
import { effect } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { type Session, useSession } from "../match/session";
import type { Side } from "../match/side";
import { amounts, clamp, count, matchName, seatName } from "../ui/format";
import { prepareCanvas, type Size, useSize } from "../ui/hooks";
import { IconButton } from "../ui/icon";
import { Fault } from "../ui/notices";
import { Badge } from "./badge";
import { Brush, blended } from "./brush";
import { drawFog, drawGround } from "./ground";
import { Minimap } from "./minimap";
import { drawBlobs, drawBox, drawFootprint, drawName, drawSelection } from "./overlays";
import { Pointer } from "./pointer";
import { drawUnits } from "./units";

/** Reads every signal that the picture depends on, and returns the way to draw it. */
function plan(session: Session, side: Side, pointer: Pointer, canvas: HTMLCanvasElement, size: Size): () => void {
  const { camera, playback, commander } = session;
  const [scene, view, fog] = [side.seen.value.scene.value, camera.view.value, session.fog.value];
  const [selection, hover, anchor] = [session.selection.value, pointer.hover.value, pointer.anchor.value];
  const [position, armed] = [playback.position.value, commander.armed.value];
  const tracked = camera.tracking.value && side === session.side.value && scene?.units.get(selection[0] ?? 0);
  return () => {
    if (!scene) return;
    const blend = clamp(position - scene.tick + 1, 0, 1);
    const centre = tracked ? blended(tracked, blend) : view;
    if (centre.x !== view.x || centre.y !== view.y) camera.centre(centre);
    const { looks } = side.spanAt(scene.tick);
    const brush = new Brush(prepareCanvas(canvas, size, false), size, camera.view.peek(), scene, looks, blend);
    drawGround(brush, side.terrain);
    if (fog) drawFog(brush, fog);
    drawBlobs(brush, selection);
    drawUnits(brush);
    drawSelection(brush, selection);
    const hovered = hover && !anchor && pointer.unitAt(hover);
    if (hovered && (selection.length > 1 || hovered.id !== selection[0])) drawName(brush, hovered, "#e6edf3");
    if (hover && anchor) drawBox(brush, anchor, hover);
    if (hover && armed?.footprint) drawFootprint(brush, hover, armed.footprint);
    brush.finish();
    canvas.dataset.tick = String(scene.tick);
  };
}

function Scoreboard({ side }: { side: Side }): JSX.Element {
  const totals = side.seen.value.scene.value?.players ?? [];
  return (
    <ul class="scores" aria-label="Players">
      {side.span.value.seats.map((seat) => {
        const own = totals.find(({ id }) => id === seat.id);
        const units = Object.values(own?.units ?? {}).reduce((sum, some) => sum + some, 0);
        return (
          <li key={seat.id} title={amounts(own?.units)}>
            <Badge player={seat.id} />
            <b class="clip">{seatName(seat)}</b>
            <span class="dim clip">
              {own
                ? [`${count(units)} ${units === 1 ? "unit" : "units"}`, amounts(own.bank)].join(" · ")
                : side.seen.value.scene.value && "hidden"}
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
  const { camera, commander, sides } = session;
  const canvas = useRef<HTMLCanvasElement>(null);
  const pointer = useMemo(() => new Pointer(session, side), []);
  const size = useSize(canvas);

  useLayoutEffect(() => {
    if (!canvas.current || !size.width || !size.height) return;
    const element = canvas.current;
    camera.resize(size);
    let draw: (() => void) | null = null;
    let request = 0;
    // However many changes come, the map is drawn once a frame.
    const stop = effect(() => {
      draw = plan(session, side, pointer, element, size);
      request ||= requestAnimationFrame(() => {
        request = 0;
        draw?.();
      });
    });
    return () => {
      stop();
      cancelAnimationFrame(request);
    };
  }, [size]);

  return (
    <section class={`map ${sides.length > 1 && session.side.value === side ? "on" : ""}`}>
      {sides.length > 1 && <Caption side={side} />}
      <div class="ground">
        <canvas
          ref={canvas}
          aria-label={`Map of match ${side.id}`}
          class={commander.armed.value ? "aiming" : ""}
          onPointerDown={pointer.press}
          onPointerMove={pointer.move}
          onPointerLeave={pointer.leave}
          onWheel={pointer.wheel}
          onContextMenu={(event) => event.preventDefault()}
        />
        <Fault error={side.seen.value.error.value ?? side.reel.error.value} />
        <Minimap side={side} />
        <IconButton icon="fit" label="Fit the map" keys="F" onClick={() => camera.fit()} />
      </div>
      <Scoreboard side={side} />
    </section>
  );
}
