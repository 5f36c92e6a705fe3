import type { Amounts, Match, Seat } from "../api/types";

const numbers = new Intl.NumberFormat("en", { maximumFractionDigits: 2 });

export const count = (value: number): string => numbers.format(value);

export const plural = (value: number, noun: string): string => `${count(value)} ${noun}${value === 1 ? "" : "s"}`;

export const clamp = (value: number, low: number, high: number): number => Math.max(low, Math.min(high, value));

export const words = (code: string): string => code.replaceAll("_", " ");

export const matchName = (match: Match): string => match.name ?? `Match ${match.id}`;

type Named = Pick<Seat, "id" | "name" | "bot">;

export const seatName = (seat: Named): string => seat.name ?? seat.bot ?? `player ${seat.id}`;

const hasNamesake = (seat: Named, seats: Named[]): boolean =>
  seats.some((other) => other.id !== seat.id && seatName(other) === seatName(seat));

/** Its name, with its number if another of the seats has that name too. */
export const seatLabel = (seat: Named, seats: Named[]): string =>
  hasNamesake(seat, seats) ? `${seat.id}: ${seatName(seat)}` : seatName(seat);

export const amounts = (held: Amounts = {}): string =>
  Object.entries(held)
    .map(([name, amount]) => `${count(amount)} ${name}`)
    .join(", ");

export function clockTime(seconds: number): string {
  const whole = Math.floor(seconds);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

export function outcome(match: Match): string {
  if (match.status !== "finished") return match.status;
  const winner = match.players.find((seat) => seat.id === match.winner);
  if (!winner) return match.players.length > 1 ? "draw" : "finished";
  if (winner.team) return `team ${winner.team} won`;
  return hasNamesake(winner, match.players) ? `player ${winner.id} won` : `${seatName(winner)} won`;
}

export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/** A hue that stays the same for a name. */
export function hueOf(name: string): number {
  let hash = 7;
  for (const letter of name) hash = (hash * 131 + letter.charCodeAt(0)) % 9973;
  return (hash * 137) % 360;
}
