import { get } from "../api/client";
import type { State } from "../api/types";
import { useSession } from "../match/session";
import { type Loaded, useLoad } from "../ui/load";

/** How long the panels rest between requests while the playhead moves. */
export const PANEL_REST_MS = 120;

/** The whole state at the tick on the map. The panels are the debugger's, so no fog applies. */
export function useWorld(): Loaded<State> {
  const { side, tick } = useSession();
  const load = (): Promise<State> => get(`${side.value.path}/state`, { tick: tick.peek() });
  return useLoad(load, [side.value], [tick.value], PANEL_REST_MS);
}
