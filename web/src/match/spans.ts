// Which rules and bots played which ticks of a match. A fork's past is its ancestors'.
import { get, getEvents, unless } from "../api/client";
import type { Match, Seat, Setup } from "../api/types";
import { Looks } from "../map/looks";

export interface Span {
  /** Its first tick. It lasts until the next span's. */
  from: number;
  setup: Setup;
  looks: Looks;
  seats: Seat[];
}

interface Row {
  from_tick: number;
  rules_hash: string | null;
  bots: string;
  bot_hashes: string;
}

/** A seat's token may not read the spans, and an old fork may have lost its first. What is left stands in. */
async function getRows({ id, fork_tick }: Match): Promise<Row[]> {
  const rows = fork_tick === null ? [] : await getEvents<Row>(id, "match_spans").catch(unless(403));
  return rows?.filter((row) => row.rules_hash) ?? [];
}

/** In order, and at least one. */
export async function getSpans(match: Match): Promise<[Span, ...Span[]]> {
  const spanOf = async (row?: Row): Promise<Span> => {
    const setup = await get<Setup>(`matches/${match.id}/setup`, { tick: row?.from_tick });
    const seats = match.players.map((seat, i) =>
      row ? { ...seat, bot: JSON.parse(row.bots)[i], bot_hash: JSON.parse(row.bot_hashes)[i] } : seat,
    );
    return { from: row?.from_tick ?? 0, setup, looks: new Looks(setup.rules), seats };
  };
  const [first, ...rest] = await getRows(match);
  return Promise.all([spanOf(first), ...rest.map(spanOf)]);
}
