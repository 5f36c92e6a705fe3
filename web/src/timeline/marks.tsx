// Inputs, deaths and findings, each at its tick.
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { playerColour } from "../map/looks";
import { useNotes } from "../match/notes";
import { type Place, useSession } from "../match/session";
import { count, groupBy } from "../ui/format";
import { useKeys } from "../ui/hooks";
import type { Axis } from "./axis";

export const MARK_KINDS = ["input", "death", "finding"] as const;

/** Marks of one kind that are closer than this are shown as one. */
const MARK_PIXELS = 7;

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
    for (const { tick, player, body } of inputs.value ?? [])
      marks.push({ kind: "input", tick, player, text: `Player ${player}: ${body.action}`, to: { tick } });
    // A death leads to the unit's last tick, when there is still something to inspect.
    for (const { died_tick: tick, player, type, unit_id: unit } of lives.value ?? [])
      if (tick !== null && player)
        marks.push({ kind: "death", tick, player, text: `${type} ${unit} died`, to: { tick: tick - 1, unit } });
    for (const { tick, text, unit_id: unit } of report.value?.findings ?? [])
      if (tick !== null) marks.push({ kind: "finding", tick, text, to: { tick, unit, panel: "report" } });
    return marks.sort((a, b) => Number(a.to.tick) - Number(b.to.tick));
  }, [inputs.value, lives.value, report.value]);
}

export function Marks({ axis, width }: { axis: Axis; width: number }): JSX.Element {
  const session = useSession();
  const marks = useMarks();
  useKeys(({ key }) => {
    if (key !== "," && key !== ".") return false;
    const now = session.playback.tick.peek();
    const mark =
      key === "." ? marks.find(({ to }) => Number(to.tick) > now) : marks.findLast(({ to }) => Number(to.tick) < now);
    if (mark) session.go(mark.to);
    return true;
  });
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
        return (
          <button
            key={key}
            type="button"
            tabIndex={-1}
            class={`mark ${first.kind}`}
            title={`Tick ${count(first.tick)}: ${first.text}${more}`}
            style={{ left: axis.percent(first.tick), color: first.player && playerColour(first.player) }}
            onPointerDown={(event) => event.stopPropagation()}
            onClick={() => session.go(first.to)}
          />
        );
      })}
    </>
  );
}
