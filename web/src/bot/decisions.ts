// What the bot view asks of the record.
import { get, getEvents, select } from "../api/client";
import type { Decision, Step, Visit } from "../api/types";

export interface Edge {
  player: number;
  graph: string;
  node: string;
  parent_node: string | null;
  position: number;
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
  /** For a per-unit graph: that unit's alone. */
  unit: number | null;
  /** Only those that ended in an action. */
  acted: boolean;
}

export const getDecision = (match: number, id: number): Promise<Decision> => get(`matches/${match}/decisions/${id}`);

export const getCoverage = ({ match, player, graph }: Scope): Promise<Coverage[]> =>
  getEvents(match, "node_coverage", { player, graph });

/** The nearest decision of the scope, before or after a decision or, failing that, a tick. Before includes the tick. */
export async function findDecision(scope: Scope, direction: number, from: { id?: number; tick: number }) {
  const [beyond, order] = direction > 0 ? [">", "ASC"] : ["<", "DESC"];
  const [found] = await select<{ id: number; tick: number }>(
    `SELECT decision_id AS id, tick FROM decisions
     WHERE match_id = :match AND player = :player AND graph = :graph AND (:unit IS NULL OR unit_id = :unit)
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
