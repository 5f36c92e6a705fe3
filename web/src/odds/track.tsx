// The odds over time, within their likely range. A turn is a bar beneath, and leads to its start.
import type { JSX } from "preact";
import { useSession } from "../match/session";
import type { Axis, Range } from "../timeline/axis";
import { pathOf, Sketch } from "../timeline/sketch";
import { plural } from "../ui/format";
import { IconButton } from "../ui/icon";
import { reckoningOf, work } from "./reckoning";

export function OddsTrack({ axis }: { axis: Axis }): JSX.Element | null {
  const session = useSession();
  const side = session.side.value;
  const shown = reckoningOf(side);
  if (!shown.value) return null;
  const { title, points, turns = [] } = shown.value;
  const shares = points.map(({ tick, hits, runs }): Range => [tick, hits / runs]);
  const outline = [
    ...points.map(({ tick, low }): Range => [tick, low]),
    ...points.map(({ tick, high }): Range => [tick, high]).reverse(),
  ];
  const stop = work.value?.match === side.id ? work.value.stop : undefined;
  const close = (): void => {
    stop?.();
    shown.value = null;
  };
  const [left, right] = axis.range.value;
  return (
    <div class="track odds">
      <div class="head" title={title}>
        <span>{stop ? "Odds…" : "Odds"}</span>
        <span class="dim clip">{title}</span>
        <IconButton icon="close" label="Remove the odds" onClick={close} />
      </div>
      <div class="lane">
        <Sketch axis={axis} label={`Odds at ${plural(points.length, "tick")}`}>
          <path class="spread" d={pathOf(outline)} />
          <path class="line" d={pathOf(shares)} />
          <path class="dots" d={shares.map(([tick, share]) => `M${tick} ${share}h0`).join("")} />
        </Sketch>
        {turns
          .filter(({ from, to }) => from < right && to > left)
          .map(({ from, to, text }) => (
            <button
              key={from}
              type="button"
              class="turn"
              tabIndex={-1}
              title={text}
              style={{
                left: axis.percent(Math.max(from, left)),
                width: axis.percent(left + Math.min(to, right) - Math.max(from, left)),
              }}
              onClick={(event) => {
                event.stopPropagation();
                session.go({ tick: from, panel: "odds" });
              }}
            />
          ))}
      </div>
    </div>
  );
}
