// The inspected unit's whole life, as a flame chart of its actions.
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { getEvents } from "../api/client";
import { useNotes } from "../match/notes";
import { useSession } from "../match/session";
import { count, groupBy, hueOf } from "../ui/format";
import { offsetIn, prepareCanvas, useSize } from "../ui/hooks";
import { useLoad } from "../ui/load";
import { Fault } from "../ui/notices";
import type { Axis } from "./axis";

/** What it reads of the view `action_spans`. */
interface Span {
  action_id: number;
  action: string;
  channel: string;
  depth: number;
  pushed_tick: number;
  popped_tick: number | null;
  push_reason: string | null;
  pop_reason: string | null;
  failed: number | null;
}

const CHANNELS = ["body", "aux", "work"];
const MOST_ROW_PIXELS = 18;
/** The track grows so that every row has room for its labels. */
const LEAST_ROW_PIXELS = 12;

export const actionColour = (action: string): string => `hsl(${hueOf(action)} 42% 62%)`;

/** A row for each depth of each channel that is used. */
function rowsOf(spans: Span[]): Span[][] {
  const rows = groupBy(spans, ({ channel, depth }) => CHANNELS.indexOf(channel) * 100 + depth);
  return [...rows].sort(([a], [b]) => a - b).map(([, row]) => row);
}

function describe(span: Span): string {
  const end = span.popped_tick === null ? "still running" : `${count(span.popped_tick)}: ${span.pop_reason}`;
  return `${span.action} · ${count(span.pushed_tick)}: ${span.push_reason} → ${end}`;
}

function drawSpan(context: CanvasRenderingContext2D, span: Span, x: number, y: number, width: number, height: number) {
  context.fillStyle = actionColour(span.action);
  context.fillRect(x, y, width > 3 ? width - 1 : Math.max(width, 1), height - 1);
  context.fillStyle = "#ff4d4d";
  if (span.failed) context.fillRect(x + Math.max(width - 3, 0), y, 2, height - 1);
  context.fillStyle = "#0d1117";
  if (width > 20 && width > context.measureText(span.action).width + 7)
    context.fillText(span.action, x + 3, y + height / 2);
}

/** A unit may have changed its type since it was `born`. */
function Title({ unit, born = "unit" }: { unit: number; born?: string }): JSX.Element {
  const type = useSession().scene.value?.units.get(unit)?.type ?? born;
  return <span class="dim clip">{`${type} ${unit}`}</span>;
}

export function Flame({ axis }: { axis: Axis }): JSX.Element {
  const session = useSession();
  const [side, unit] = [session.side.value, session.unit.value];
  const lastTick = side.lastTick.value;
  const load = async (): Promise<Span[]> => (unit ? getEvents(side.id, "action_spans", { unit_id: unit }) : []);
  const spans = useLoad(load, [side, unit], [lastTick], 500);
  const rows = useMemo(() => rowsOf(spans.value ?? []), [spans.value]);
  const life = useNotes().lives.value?.find(({ unit_id }) => unit_id === unit);
  const canvas = useRef<HTMLCanvasElement>(null);
  const size = useSize(canvas);
  const [hover, setHover] = useState<{ span: Span; x: number }>();
  const height = Math.min(size.height / Math.max(rows.length, 1), MOST_ROW_PIXELS);
  const endOf = (span: Span): number => span.popped_tick ?? lastTick;

  useLayoutEffect(() => {
    if (!canvas.current) return;
    const context = prepareCanvas(canvas.current, size);
    context.clearRect(0, 0, size.width, size.height);
    Object.assign(context, { font: "10px system-ui, sans-serif", textBaseline: "middle" });
    rows.forEach((row, i) => {
      for (const span of row) {
        const from = Math.max(axis.share(span.pushed_tick), 0) * size.width;
        const to = Math.min(axis.share(endOf(span)), 1) * size.width;
        if (to >= from) drawSpan(context, span, from, Math.round(i * height), to - from, Math.round(height));
      }
    });
  }, [rows, size, axis.range.value, lastTick]);

  const spanAt = (event: MouseEvent): Span | undefined => {
    const { x, y } = offsetIn(canvas.current as Element, event);
    const near = (slack: number) => (span: Span) =>
      span.pushed_tick <= axis.tickAt((x + slack) / size.width) && axis.tickAt((x - slack) / size.width) <= endOf(span);
    const row = rows[Math.floor(y / height)];
    return row?.find(near(0)) ?? row?.find(near(2));
  };
  const point = (event: PointerEvent): void => {
    const span = event.buttons ? undefined : spanAt(event);
    setHover(span && { span, x: offsetIn(canvas.current as Element, event).x });
  };
  const jump = (event: MouseEvent): void => {
    const span = spanAt(event);
    if (!span) return;
    event.stopPropagation();
    session.go({ tick: span.pushed_tick });
  };
  const zoom = (event: MouseEvent): void => {
    const span = spanAt(event);
    const length = span ? endOf(span) - span.pushed_tick : 0;
    if (span) axis.show(span.pushed_tick - length * 0.1, length * 1.2);
  };

  return (
    <div class="track flame" style={{ minHeight: rows.length * LEAST_ROW_PIXELS + 3 }}>
      <div class="head">
        <span>Actions</span>
        {unit && <Title unit={unit} born={life?.type} />}
      </div>
      <div class="lane">
        <canvas
          ref={canvas}
          aria-label={`Flame chart of ${count(spans.value?.length ?? 0)} actions`}
          onPointerMove={point}
          onPointerLeave={() => setHover(undefined)}
          onClick={jump}
          onDblClick={zoom}
        />
        {!rows.length && !spans.error && spans.value && (
          <p class="hint">
            {unit ? "It has run no action." : "Select a unit to see all that it did, from birth to death."}
          </p>
        )}
        <Fault error={spans.error} />
        {hover && (
          <p
            class="tip"
            role="tooltip"
            style={hover.x < size.width / 2 ? { left: hover.x } : { right: size.width - hover.x }}
          >
            {describe(hover.span)}
          </p>
        )}
      </div>
    </div>
  );
}
