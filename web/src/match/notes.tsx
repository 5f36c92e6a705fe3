// What is known of the match as a whole, which both the timeline and the panels show.
import { type ComponentChildren, createContext, type JSX } from "preact";
import { useContext, useMemo } from "preact/hooks";
import { get, getAll, getEvents } from "../api/client";
import type { Command, Divergence, Input, Reply, Report } from "../api/types";
import { type Loaded, useLoad } from "../ui/load";
import { useSession } from "./session";

export interface Life {
  unit_id: number;
  type: string;
  player: number;
  born_tick: number;
  died_tick: number | null;
}

interface Notes {
  inputs: Loaded<Input[]>;
  lives: Loaded<Life[]>;
  report: Loaded<Report>;
  /** Null where two matches do not differ, or there is only one. */
  divergence: Loaded<Divergence | null>;
}

const Context = createContext<Notes>({ inputs: {}, lives: {}, report: {}, divergence: {} });

export const useNotes = (): Notes => useContext(Context);

export function NotesProvider({ children }: { children: ComponentChildren }): JSX.Element {
  const session = useSession();
  const side = session.side.value;
  const [a, b] = session.sides;
  const version = [side.lastTick.value];
  const sent = session.commander.sent.value;
  const inputs = useLoad(() => getAll<Input>(`${side.path}/inputs`, "inputs"), [side], [...version, sent], 1000);
  const lives = useLoad(() => getEvents<Life>(side.id, "units"), [side], version, 2000);
  const report = useLoad(() => get<Report>(`${side.path}/report`), [side], version, 5000);
  const divergence = useLoad(
    async () => (b ? (await get<Reply<"diffMatches">>(`${a.path}/diff/${b.id}`)).divergence : null),
    [],
    [b && Math.min(a.lastTick.value, b.lastTick.value)],
    1000,
  );
  const notes = { inputs, lives, report, divergence };
  const parts = Object.values(notes).flatMap(({ value, error }) => [value, error]);
  return <Context.Provider value={useMemo(() => notes, parts)}>{children}</Context.Provider>;
}

/** An input is a command, or a program's decision with any number of them. */
export const commandsOf = ({ body }: Input): Command[] =>
  "decision" in body ? body.decision.steps.flatMap((step) => step.do ?? []) : [body];
