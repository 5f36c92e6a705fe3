// What a panel shows of one tick. It is loaded whole, and says which tick it is of, since the playhead may be ahead.
import type { JSX } from "preact";
import { get } from "../api/client";
import type { State } from "../api/types";
import { useSession } from "../match/session";
import type { Side } from "../match/side";
import { count } from "../ui/format";
import { type Loaded, useLoad } from "../ui/load";

/** How long the panels rest between requests while the playhead moves. */
const PANEL_REST_MS = 120;

/**
 * Loads the tick once it is on the map, so that a jump's frames come first. An earlier tick's value stays while the next
 * is on its way, but not once that has failed.
 */
export function useAtTick<T>(
  load: (tick: number) => Promise<T>,
  subject: unknown[] = [],
  version: unknown[] = [],
): Loaded<T> {
  const { side, scene, tick } = useSession();
  const shown = scene.value?.tick ?? tick.value;
  const { value, error } = useLoad(() => load(shown), [side.value, ...subject], [shown, ...version], PANEL_REST_MS);
  return error ? { error } : { value };
}

/** The panels are the debugger's, so no fog applies. */
export const getWorld = (side: Side, tick: number): Promise<State> => get(`${side.path}/state`, { tick });

export function AtTick({ tick }: { tick: number }): JSX.Element {
  return <span class={`when at-tick ${tick === useSession().tick.value ? "" : "behind"}`}>at tick {count(tick)}</span>;
}
