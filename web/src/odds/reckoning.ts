// Works out a match's odds. A rough point at a time comes first, so that the track fills in; then the whole answer.
import { type Signal, signal } from "@preact/signals";
import { send } from "../api/client";
import type { Match, Odds } from "../api/types";
import type { Question } from "../ask/questions";
import type { Side } from "../match/side";
import { kept } from "../ui/kept";

const ROUGH_STRETCHES = 8;
const ROUGH_RUNS = 6;

export type Turn = Odds["turns"][number];

/** It has `turns` once it is whole. */
export type Reckoning = { title: string } & Pick<Odds, "points"> & Partial<Odds>;

export const reckoningOf = (side: Side): Signal<Reckoning | null> => kept(`odds ${side.match.peek().uid}`, null);

/** The latest that was begun. It goes on while the user looks at other things. */
export const work = signal<{ match: number; stop?: () => void; error?: Error } | null>(null);

/** With no `when`, it asks whether the winner wins. */
export async function reckon(side: Side, title: string, when: Question | undefined, runs: number): Promise<void> {
  work.peek()?.stop?.();
  const life = new AbortController();
  const stop = (): void => {
    life.abort();
    work.value = null;
  };
  const ask = (more: object): Promise<Odds> => send("POST", `${side.path}/odds`, { when, ...more }, life.signal);
  const [shown, first, last] = [reckoningOf(side), side.firstTick, side.lastTick.peek()];
  let points: Odds["points"] = [];
  work.value = { match: side.id, stop };
  shown.value = { title, points };
  try {
    // Late ticks are the quickest.
    for (let i = ROUGH_STRETCHES; i >= 0; i--) {
      const tick = first + Math.floor(((last - first) * i) / ROUGH_STRETCHES);
      if (tick !== points[0]?.tick) points = [...(await ask({ at: [tick], runs: ROUGH_RUNS })).points, ...points];
      shown.value = { title, points };
    }
    shown.value = { title, ...(await ask({ runs })) };
    work.value = null;
  } catch (error) {
    if (life.signal.aborted) return;
    if (!points.length) shown.value = null;
    work.value = { match: side.id, error: error as Error };
  }
}

/** The seed of a run from the turn's start that ended as the odds did not turn, if there was one. */
export function otherSeed({ points }: Reckoning, { from, change }: Turn): number | null {
  const point = points.find(({ tick }) => tick === from);
  return (change > 0 ? point?.miss_seed : point?.hit_seed) ?? null;
}

/** Records that run as a fork, and gives its id. */
export async function playOtherWay(side: Side, odds: Reckoning, turn: Turn): Promise<number> {
  const [tick, seed] = [turn.from, otherSeed(odds, turn)];
  const name = `fork of ${side.id} at ${tick}, the other way`;
  const { id } = await send<Match>("POST", `${side.path}/fork`, { tick, seed, name, clock: "step" });
  await send("POST", `matches/${id}/step`, { to: odds.to });
  return id;
}
