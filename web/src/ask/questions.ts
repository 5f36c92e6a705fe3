// An expression and whom it is asked of, as a watch or an expectation holds it.
import { send } from "../api/client";
import type { Evaluation, Found, Reply } from "../api/types";
import type { Side } from "../match/side";
import { plural } from "../ui/format";

/** If its expression is a truth, it is a condition as the API takes one. */
export interface Question {
  if: string;
  for?: string;
  unit?: number;
  player?: number;
  lasting?: number;
}

const MEMBERS: Record<string, string> = {
  if: "string",
  for: "string",
  unit: "number",
  player: "number",
  lasting: "number",
};

/** A bare expression, or else JSON. Equal questions have equal texts. */
export function questionText(question: Question): string {
  const json = JSON.stringify(question, Object.keys(MEMBERS));
  return json === JSON.stringify({ if: question.if }) ? question.if : json;
}

export function parseQuestion(text: string): Question | null {
  if (!text.startsWith("{")) return text ? { if: text } : null;
  try {
    const question = JSON.parse(text);
    return question.if && Object.entries(question).every(([key, value]) => typeof value === MEMBERS[key])
      ? question
      : null;
  } catch {
    return null;
  }
}

/** Such as "each worker of player 2, for 100 ticks". */
export function askerText({ for: type, unit, player, lasting }: Question, each = "each"): string {
  const who = [
    type ? `${each} ${type}` : unit && `unit ${unit}`,
    (player || !(type || unit)) && `player ${player ?? 1}`,
  ];
  return who.filter(Boolean).join(type ? " of " : " as ") + (lasting ? `, for ${plural(lasting, "tick")}` : "");
}

/** A question with `for` has no one value, so it cannot be asked so. */
export const evaluate = (side: Side, { if: expression, unit, player }: Question, ticks: object, signal?: AbortSignal) =>
  send<Evaluation>("POST", `${side.path}/eval`, { expression, unit, player, ...ticks }, signal);

/** The runs of ticks in which it holds, by their first ticks. */
export async function find(side: Side, when: Question, search: object, signal?: AbortSignal): Promise<Found[]> {
  return (await send<Reply<"find">>("POST", `${side.path}/find`, { when, ...search }, signal)).found;
}

/** Its value at a tick. With `for`, that is the group of which it is true. */
export async function valueAt(side: Side, question: Question, tick: number): Promise<Evaluation> {
  if (!question.for) return evaluate(side, question, { tick });
  const found = await find(side, { ...question, lasting: undefined }, { from: tick, to: tick, all: true });
  return { type: "group", value: found.map(({ unit_id }) => unit_id) };
}
