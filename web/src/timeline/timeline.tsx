// The tracks under the map. Drag anywhere to scrub; the wheel zooms.
import { useSignalEffect } from "@preact/signals";
import type { JSX } from "preact";
import { useMemo, useRef } from "preact/hooks";
import { useNotes } from "../match/notes";
import { useSession } from "../match/session";
import { OddsTrack } from "../odds/track";
import { clamp, count } from "../ui/format";
import { drag, offsetIn, useSize } from "../ui/hooks";
import { WatchTracks } from "../watch/track";
import { Axis, roundStep } from "./axis";
import { Charts } from "./charts";
import { Flame } from "./flame";
import { Marks } from "./marks";
import { Transport } from "./transport";

const LABEL_PIXELS = 80;
const DRAG_PIXELS = 2;

function Ruler({ axis, width }: { axis: Axis; width: number }): JSX.Element {
  const [from, to] = axis.range.value;
  const step = roundStep(((to - from) * LABEL_PIXELS) / Math.max(width, 1));
  const first = Math.ceil(from / step);
  const ticks = Array.from({ length: Math.ceil(to / step) - first }, (_, i) => (first + i) * step);
  return (
    <>
      {ticks.map((tick) => (
        <span class="rule" key={tick} style={{ left: axis.percent(tick) }}>
          {(1 - axis.share(tick)) * width > LABEL_PIXELS / 2 && count(tick)}
        </span>
      ))}
    </>
  );
}

/** Where a fork left its parent, where other rules or bots took over before that, and where two matches first differ. */
function Flags({ axis }: { axis: Axis }): JSX.Element {
  const { side, sides } = useSession();
  const forkTick = sides.at(-1)?.match.value.fork_tick ?? null;
  const forks = new Set([...side.value.spans.slice(1).map(({ from }) => from - 1), forkTick ?? []].flat());
  const difference = useNotes().divergence.value;
  return (
    <>
      {[...forks].map((tick) => (
        <div key={tick} class="flag fork" style={{ left: axis.percent(tick) }}>
          <span>fork</span>
        </div>
      ))}
      {difference && (
        <div class="flag difference" style={{ left: axis.percent(difference.tick) }}>
          <span>first difference {count(difference.tick)}</span>
        </div>
      )}
    </>
  );
}

function Playhead({ axis, width }: { axis: Axis; width: number }): JSX.Element {
  const x = Math.round(axis.share(useSession().playback.position.value) * width);
  return <div class="playhead" style={{ translate: `${x}px` }} />;
}

export function Timeline(): JSX.Element {
  const session = useSession();
  const { playback, side } = session;
  const axis = useMemo(() => new Axis(playback), []);
  const scale = useRef<HTMLDivElement>(null);
  const { width } = useSize(scale);
  useSignalEffect(() => axis.reveal(playback.tick.value));

  const shareAt = (event: MouseEvent): number => offsetIn(scale.current as Element, event).x / width;
  const tickAt = (event: MouseEvent): number => axis.tickAt(clamp(shareAt(event), 0, 1));
  // A click or a whole drag is one jump. A track may take a click for a jump of its own.
  const wasDragged = useRef(false);
  const press = (start: PointerEvent): void => {
    wasDragged.current = false;
    if (start.button !== 0 || shareAt(start) < 0) return;
    drag(start, (event) => {
      if (wasDragged.current) playback.seek(tickAt(event));
      else if (Math.abs(event.clientX - start.clientX) > DRAG_PIXELS) {
        wasDragged.current = true;
        session.seek(tickAt(event));
      }
    });
  };
  const click = (event: MouseEvent): void => {
    if (shareAt(event) >= 0) session.seek(tickAt(event));
  };
  const wheel = (event: WheelEvent): void => {
    event.preventDefault();
    const [slide, turn] = event.shiftKey ? [event.deltaX + event.deltaY, 0] : [event.deltaX, event.deltaY];
    axis.zoom(1.002 ** -turn, clamp(shareAt(event), 0, 1), slide / width);
  };

  return (
    <footer class={`timeline ${side.value.setup.players.length > 2 ? "crowded" : ""}`}>
      <Transport axis={axis} />
      {/* biome-ignore lint/a11y: the keys of the transport do all that a click does */}
      <div
        class="tracks leads"
        onPointerDown={press}
        onClickCapture={(event) => wasDragged.current && event.stopPropagation()}
        onClick={click}
        onWheel={wheel}
      >
        <div class="track marks">
          <div class="head">Events</div>
          <div class="lane">
            <Marks key={side.value.id} axis={axis} width={width} />
          </div>
        </div>
        <Charts axis={axis} />
        <OddsTrack axis={axis} />
        <WatchTracks axis={axis} />
        <Flame axis={axis} />
        <div class="scale" ref={scale}>
          <Ruler axis={axis} width={width} />
          <Flags axis={axis} />
          <Playhead axis={axis} width={width} />
        </div>
      </div>
    </footer>
  );
}
