// A measure of each player over time. The other match of a comparison is dashed.
import type { JSX } from "preact";
import { useEffect, useMemo, useRef } from "preact/hooks";
import uPlot from "uplot";
import { get } from "../api/client";
import type { Frames, Totals } from "../api/types";
import { Badge } from "../map/badge";
import { playerColour } from "../map/looks";
import { useSession } from "../match/session";
import type { Side } from "../match/side";
import { count } from "../ui/format";
import { useSize } from "../ui/hooks";
import { kept } from "../ui/kept";
import { useLoad } from "../ui/load";
import { Fault } from "../ui/notices";
import { type Axis, type Range, samplesOf } from "./axis";
import { type Measure, measuresOf } from "./measures";

interface Samples {
  side: Side;
  ticks: number[];
  totals: Totals[][];
}

async function sample(side: Side, range: Range): Promise<Samples> {
  const { from: first, to, every } = samplesOf(range, side.lastTick.peek());
  const samples: Samples = { side, ticks: [], totals: [] };
  for (let from: number | null = first; from !== null && from <= to; ) {
    const reply: Frames = await get(`${side.path}/frames`, { from, to, every, totals: true });
    for (const { tick, players } of reply.frames) {
      samples.ticks.push(tick);
      samples.totals.push(players ?? samples.totals.at(-1) ?? []);
    }
    from = reply.next;
  }
  return samples;
}

function Plot({ axis, measure, samples }: { axis: Axis; measure: Measure; samples: Samples[] }): JSX.Element {
  const { side, sides } = useSession();
  const host = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot>();
  const size = useSize(host);
  const seats = side.value.match.peek().players;

  useEffect(() => {
    if (!host.current || !size.width) return;
    const series = sides.flatMap((other) =>
      seats.map(({ id }) => ({
        stroke: playerColour(id) + (other === side.value ? "" : "a0"),
        fill: other === side.value ? `${playerColour(id)}16` : undefined,
        dash: other === side.value ? undefined : [4, 3],
        width: 1.25,
        points: { show: false },
      })),
    );
    const options: uPlot.Options = {
      ...size,
      padding: [3, 0, 1, 0],
      legend: { show: false },
      cursor: { show: false },
      axes: [{ show: false }, { show: false }],
      scales: { x: { time: false, range: () => axis.range.peek() }, y: { range: (_, __, most) => [0, most || 1] } },
      series: [{}, ...series],
    };
    plot.current = new uPlot(options, [[]], host.current);
    return () => plot.current?.destroy();
  }, [size, side.value]);

  const data = useMemo(() => {
    const ticks = samples.reduce<number[]>((most, { ticks }) => (ticks.length > most.length ? ticks : most), []);
    const line = (other: Side, id: number): (number | null)[] => {
      const totals = samples.find((some) => some.side === other)?.totals ?? [];
      return ticks.map((tick, i) => {
        const own = totals[i]?.find((player) => player.id === id);
        return own ? measure.of(own, other.spanAt(tick).setup.rules) : null;
      });
    };
    return [ticks, ...sides.flatMap((other) => seats.map(({ id }) => line(other, id)))] as uPlot.AlignedData;
  }, [samples, measure]);
  useEffect(() => plot.current?.setData(data), [data, size, side.value, axis.range.value]);

  return <div class="plot" ref={host} />;
}

function Readings({ measure }: { measure: Measure }): JSX.Element {
  const { scene, side } = useSession();
  const [players, { rules }] = [scene.value?.players ?? [], side.value.spanAt(scene.value?.tick ?? 0).setup];
  return (
    <span class="readings">
      {players.slice(0, 4).map((totals) => (
        <span key={totals.id}>
          <Badge player={totals.id} size={10} /> {count(measure.of(totals, rules))}
        </span>
      ))}
    </span>
  );
}

const NONE: Samples[] = [];

export function Charts({ axis }: { axis: Axis }): JSX.Element {
  const { side, sides } = useSession();
  const measures = useMemo(() => measuresOf(side.value.setup.rules), [side.value]);
  const chosen = kept(`charts ${side.value.match.peek().rules}`, [0, 1]);
  const range = axis.range.value;
  const version = [...range, ...sides.map(({ lastTick }) => Math.min(lastTick.value, range[1]))];
  const samples = useLoad(() => Promise.all(sides.map((other) => sample(other, range))), [], version, 500);
  return (
    <>
      {chosen.value.map((index, row) => {
        const measure = measures[index] ?? (measures[0] as Measure);
        const choose = ({ currentTarget }: JSX.TargetedEvent<HTMLSelectElement>): void => {
          chosen.value = chosen.value.with(row, currentTarget.selectedIndex);
          currentTarget.blur();
        };
        return (
          <div class="track chart" key={row ? "lower" : "upper"}>
            <div class="head">
              <select aria-label={`Chart ${row + 1}`} title={measure.about} value={measure.name} onChange={choose}>
                {measures.map(({ name }) => (
                  <option key={name}>{name}</option>
                ))}
              </select>
              <Readings measure={measure} />
            </div>
            <div class="lane">
              <Plot axis={axis} measure={measure} samples={samples.value ?? NONE} />
              {!row && <Fault error={samples.error} />}
            </div>
          </div>
        );
      })}
    </>
  );
}
