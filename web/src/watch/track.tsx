// Each watch over time: bands where a condition holds, a line for a number or a group's size, or else where it changes.
import type { JSX } from "preact";
import { askerText, evaluate, find, type Question, questionText } from "../ask/questions";
import { useSession } from "../match/session";
import type { Side } from "../match/side";
import { type Axis, type Range, samplesOf } from "../timeline/axis";
import { pathOf, Sketch } from "../timeline/sketch";
import { count, plural } from "../ui/format";
import { useLoad } from "../ui/load";

interface Trace {
  kind: "band" | "line";
  path: string;
  summary: string;
}

const bandsOf = (runs: Range[]): string => runs.map(([from, to]) => `M${from} 0V1H${to}V0Z`).join("");

function lineOf(series: [number, number | null][]): Trace {
  const values = series.flatMap(([, value]) => value ?? []);
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const floor = Math.min(least, 0);
  const points = series.flatMap(([tick, value]): Range[] =>
    value === null ? [] : [[tick, (value - floor) / (most - floor || 1)]],
  );
  return {
    kind: "line",
    path: pathOf(points),
    summary: values.length ? `${count(least)} to ${count(most)}` : "no value",
  };
}

/** A sample could miss a truth that is brief, so those are searched for. */
async function trace(side: Side, watch: Question, range: Range, signal: AbortSignal): Promise<Trace> {
  const { from, to, every } = samplesOf(range, side.lastTick.peek());
  if (from > to) return lineOf([]);
  const { type = "truth", series = [] } = watch.for ? {} : await evaluate(side, watch, { from, to, every }, signal);
  if (type === "truth") {
    const reach = watch.lasting ?? 0;
    const found = await find(side, watch, { from: Math.max(from - reach, 0), to: to + reach, all: true }, signal);
    const path = bandsOf(found.map(({ tick, last_tick }) => [tick, last_tick + 1]));
    return { kind: "band", path, summary: found.length ? plural(found.length, "time") : "never" };
  }
  const samples = series as [number, number | unknown[] | null][];
  if (type === "number" || type === "group")
    return lineOf(samples.map(([tick, value]) => [tick, Array.isArray(value) ? value.length : value]));
  const changes = samples.filter(([, value], i) => i && String(value) !== String(samples[i - 1]?.[1]));
  return {
    kind: "band",
    path: bandsOf(changes.map(([tick]) => [tick, tick])),
    summary: plural(changes.length, "change"),
  };
}

/** A browser has few connections to a host, and the frames need one, so traces are made one at a time. */
let turn: Promise<unknown> = Promise.resolve();

function inTurn<T>(job: () => Promise<T>): Promise<T> {
  const done = turn.then(job);
  turn = done.catch(() => {});
  return done;
}

function Track({ axis, watch }: { axis: Axis; watch: Question }): JSX.Element {
  const side = useSession().side.value;
  const range = axis.range.value;
  const version = [...range, Math.min(side.lastTick.value, range[1])];
  const { value, error } = useLoad((signal) => inTurn(() => trace(side, watch, range, signal)), [side], version, 1000);
  return (
    <div class="track watch">
      <div class="head" title={`${watch.if}\n${askerText(watch)}`}>
        <code class="clip">{watch.if}</code>
        <span class="dim clip">{[value?.summary, askerText(watch)].filter(Boolean).join(" · ")}</span>
      </div>
      <div class="lane">
        {value && (
          <Sketch axis={axis} label={`${watch.if}: ${value.summary}`}>
            <path class={value.kind} d={value.path} />
          </Sketch>
        )}
        {!value && !error && <p class="hint">Searching…</p>}
        {error && <p class="hint clip">{error.message}</p>}
      </div>
    </div>
  );
}

export function WatchTracks({ axis }: { axis: Axis }): JSX.Element {
  return (
    <>
      {useSession().watches.value.map((watch) => (
        <Track key={questionText(watch)} axis={axis} watch={watch} />
      ))}
    </>
  );
}
