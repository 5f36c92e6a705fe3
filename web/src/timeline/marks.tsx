// Inputs, deaths and findings, each at its tick.
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { playerColour } from "../map/looks";
import { Jump } from "../match/links";
import { commandsOf, useNotes } from "../match/notes";
import { type Place, useSession } from "../match/session";
import { count, groupBy } from "../ui/format";
import { useKeys } from "../ui/hooks";
import { useSome } from "../ui/more";
import { Prose } from "../ui/prose";
import type { Axis } from "./axis";

export const MARK_KINDS = ["input", "death", "finding"] as const;

/** Marks of one kind that are closer than this are shown as one. */
const MARK_PIXELS = 7;
const FIRST_LISTED = 50;

interface Mark {
  kind: (typeof MARK_KINDS)[number];
  tick: number;
  text: string;
  player?: number;
  to: Partial<Place>;
}

function useMarks(): Mark[] {
  const { inputs, lives, report } = useNotes();
  return useMemo(() => {
    const marks: Mark[] = [];
    for (const input of inputs.value ?? []) {
      const { tick, player } = input;
      for (const { action } of commandsOf(input))
        marks.push({ kind: "input", tick, player, text: `Player ${player}: ${action}`, to: { tick } });
    }
    // A death leads to the unit's last tick, when there is still something to inspect.
    for (const { died_tick: tick, player, type, unit_id: unit } of lives.value ?? [])
      if (tick !== null && player)
        marks.push({ kind: "death", tick, player, text: `${type} ${unit} died`, to: { tick: tick - 1, unit } });
    for (const { tick, text, unit_id: unit } of report.value?.findings ?? [])
      if (tick !== null) marks.push({ kind: "finding", tick, text, to: { tick, unit, panel: "report" } });
    return marks.sort((a, b) => Number(a.to.tick) - Number(b.to.tick));
  }, [inputs.value, lives.value, report.value]);
}

/** The keys visit every place that a mark leads to, also several in one tick. */
function useMarkKeys(marks: Mark[]): void {
  const session = useSession();
  const visited = useRef("");
  useKeys(({ key }) => {
    if (key !== "," && key !== ".") return false;
    const by = key === "." ? 1 : -1;
    const now = session.playback.tick.peek();
    const stops = [...new Map(marks.map(({ to }) => [JSON.stringify(to), to]))];
    if (by < 0) stops.reverse();
    const at = stops.findIndex(([name, { tick }]) => name === visited.current && tick === now);
    const next = at < 0 ? stops.find(([, { tick }]) => (Number(tick) - now) * by > 0) : stops[at + 1];
    if (!next) return true;
    visited.current = next[0];
    session.go(next[1]);
    return true;
  });
}

interface Opened {
  heap: Mark[];
  /** The mark that stands for them. */
  box: DOMRect;
}

function Heap({ heap, box }: Opened): JSX.Element {
  const list = useRef<HTMLDivElement>(null);
  const [shown, more] = useSome(heap, FIRST_LISTED);
  useLayoutEffect(() => list.current?.showPopover(), [box]);
  const keep = (event: Event): void => event.stopPropagation();
  return (
    <div
      class="heap"
      role="dialog"
      aria-label="Marks"
      popover="auto"
      ref={list}
      style={{ "--x": `${box.x}px`, bottom: innerHeight - box.y + 8 }}
      onPointerDown={keep}
      onClick={keep}
      onWheel={keep}
      onKeyDown={(event) => event.key === "Escape" && keep(event)}
    >
      {shown.map(({ tick, text, to }, i) => (
        <Jump key={`${i}`} to={to} class="standing">
          <span>tick {count(tick)}</span>
          <span>
            <Prose text={text} />
          </span>
        </Jump>
      ))}
      {more}
    </div>
  );
}

export function Marks({ axis, width }: { axis: Axis; width: number }): JSX.Element {
  const session = useSession();
  const marks = useMarks();
  const [opened, setOpened] = useState<Opened>();
  useMarkKeys(marks);
  const [from, to] = axis.range.value;
  const shown = marks.filter(({ tick }) => from <= tick && tick <= to);
  const heapAt: Partial<Record<Mark["kind"], number>> = {};
  const heaps = groupBy(shown, ({ kind, tick }) => {
    const x = axis.share(tick) * width;
    if (x - (heapAt[kind] ?? -Infinity) >= MARK_PIXELS) heapAt[kind] = x;
    return `${kind} ${heapAt[kind]}`;
  });
  return (
    <>
      {[...heaps].map(([key, heap]) => {
        const first = heap[0] as Mark;
        const more = heap.length > 1 ? `, and ${count(heap.length - 1)} more` : "";
        const click = (event: JSX.TargetedMouseEvent<HTMLButtonElement>): void => {
          event.stopPropagation();
          session.go(first.to);
          setOpened(more ? { heap, box: event.currentTarget.getBoundingClientRect() } : undefined);
        };
        return (
          <button
            key={key}
            type="button"
            tabIndex={-1}
            class={`mark ${first.kind}`}
            title={`Tick ${count(first.tick)}: ${first.text}${more}`}
            style={{ left: axis.percent(first.tick), color: first.player && playerColour(first.player) }}
            onClick={click}
          />
        );
      })}
      {opened && <Heap {...opened} />}
    </>
  );
}
