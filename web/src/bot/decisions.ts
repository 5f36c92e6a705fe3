// What the bot view asks of the record.
import { get, getEvents, select } from "../api/client";
import type { Decision, Step, Visit } from "../api/types";
import { groupBy } from "../ui/format";

export interface Edge {
  node: string;
  parent_node: string | null;
  position: number;
}

/** A bot's time in a seat, which lasts from `bot_tick` until the next one's. */
interface Tenure {
  player: number;
  bot_tick: number;
  bot_hash: string | null;
}

export interface BotGraph extends Tenure {
  graph: string;
  edges: Edge[];
  /** When the next bot took the seat. */
  until: number;
}

export interface Coverage {
  node: string;
  reached: number;
  passed: number;
  stopped_by: string | null;
  stop_count: number;
}

/** The decisions to step through. */
export interface Scope {
  match: number;
  player: number;
  graph: string;
  /** Of the decisions that are for one unit, this unit's alone. */
  unit: number | null;
  /** Only those that ended in an action. */
  acted: boolean;
}

export const getDecision = (match: number, id: number): Promise<Decision> =>
  get(`matches/${match}/decisions/${id}`, { parts: true });

/** Every graph of every bot that has held a seat. */
export async function getGraphs(match: number): Promise<BotGraph[]> {
  const [tenures, edges] = await Promise.all([
    getEvents<Tenure>(match, "seat_bots"),
    getEvents<Edge & Pick<BotGraph, "player" | "bot_tick" | "graph">>(match, "all_bot_nodes"),
  ]);
  return tenures.flatMap((tenure, i) => {
    const own = edges.filter(({ player, bot_tick }) => player === tenure.player && bot_tick === tenure.bot_tick);
    const next = tenures[i + 1];
    const until = next?.player === tenure.player ? next.bot_tick : Infinity;
    return [...groupBy(own, ({ graph }) => graph)].map(([graph, edges]) => ({ ...tenure, graph, edges, until }));
  });
}

export const getCoverage = (match: number, { player, bot_tick, graph }: BotGraph): Promise<Coverage[]> =>
  getEvents(match, "all_node_coverage", { player, bot_tick, graph });

/** The nearest decision of the scope, before or after a decision or, failing that, a tick. Before includes the tick. */
export async function findDecision(scope: Scope, direction: number, from: { id?: number; tick: number }) {
  const [beyond, order] = direction > 0 ? [">", "ASC"] : ["<", "DESC"];
  const [found] = await select<{ id: number; tick: number }>(
    `SELECT decision_id AS id, tick FROM decisions
     WHERE match_id = :match AND player = :player AND graph = :graph AND coalesce(unit_id = :unit, true)
       AND (NOT :acted OR action_node NOT NULL) AND ${from.id ? `decision_id ${beyond} :id` : `tick ${beyond} :tick + 0.5`}
     ORDER BY decision_id ${order} LIMIT 1`,
    { ...scope, id: from.id, tick: from.tick },
  );
  return found;
}

/** Each visit with its parent, in the order of the walk. */
export function* walk(
  visits: Visit[],
  parent?: Visit,
  depth = 0,
): Generator<{ visit: Visit; parent?: Visit; depth: number }> {
  for (const visit of visits) {
    yield { visit, parent, depth };
    yield* walk(visit.children, visit, depth + 1);
  }
}

export const shown = (value: unknown): string => (typeof value === "object" ? JSON.stringify(value) : String(value));

/** A comparison with the values put in, such as "35 >= 50". */
export function comparison({ condition, value, bound }: Step): string {
  if (value === null || typeof value === "boolean") return "";
  const operators = condition?.replace(/\([^()]*\)/g, "").match(/[<>=!]=|[<>]/g) ?? [];
  return bound === null
    ? shown(value)
    : `${shown(value)} ${operators.length === 1 ? operators[0] : "against"} ${shown(bound)}`;
}
