import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { request, select } from "../api/client";
import type { Match } from "../api/types";
import { Badge } from "../map/badge";
import { Dialog } from "../ui/dialog";
import { download } from "../ui/download";
import { count, groupBy, matchName, outcome, seatName } from "../ui/format";
import { useAction } from "../ui/hooks";
import { useLoad } from "../ui/load";
import { Fault, notifyError } from "../ui/notices";

export const FILTERS = ["text", "status", "label", "bot", "opponent", "result"] as const;
export const RESULTS = ["won", "drawn", "lost"] as const;

/** `bot` and `opponent` are entrants, as `entrantOf` gives them. They pick duels that are over, and `result` is the bot's. */
export type Filter = Record<(typeof FILTERS)[number], string>;

/** Two versions of a bot may share a name, and a remote player has nothing else. */
export const entrantOf = (name: string, hash: string | null): string => hash ?? `remote:${name}`;

const entrant = (seat: string): string =>
  `coalesce(${seat}.bot_hash, 'remote:' || coalesce(${seat}.bot, ${seat}.name, 'remote'))`;

// GET /matches lists the oldest first, and cannot search.
const MATCHES = `
  SELECT match_id AS id, *,
    (SELECT json_group_array(json_object('id', player, 'name', name, 'bot', bot)) FROM players WHERE match_id = m.match_id) AS seats
  FROM matches m
  WHERE :status IN ('', status) AND :label IN ('', label)
    AND (:bot = '' OR status = 'finished' AND (SELECT count(*) FROM players WHERE match_id = m.match_id) = 2 AND EXISTS (
      SELECT 1 FROM players a JOIN players b ON b.match_id = a.match_id AND b.player != a.player
      WHERE a.match_id = m.match_id AND ${entrant("a")} = :bot AND :opponent IN ('', ${entrant("b")})
        AND :result IN ('', CASE winner WHEN a.player THEN 'won' WHEN b.player THEN 'lost' ELSE 'drawn' END)))
    AND (:text = '' OR 'match ' || match_id = lower(:text) OR printf('%s %s %s %s %s %s', match_id, coalesce(name, 'Match ' || match_id), label, rules, map,
      (SELECT group_concat(printf('%s %s', name, bot), ' ') FROM players WHERE match_id = m.match_id)) GLOB :pattern)
  ORDER BY match_id DESC LIMIT :limit`;

/** Finds the text anywhere, in either case. SQLite itself knows the cases of ASCII alone. */
function patternOf(text: string): string {
  const letters = [...text].map((letter) => {
    const cases = [letter, letter.toLowerCase(), letter.toUpperCase()].filter((form) => [...form].length === 1);
    return letter === "^" ? letter : `[${[...new Set(cases)].join("")}]`;
  });
  return `*${letters.join("")}*`;
}

async function findMatches(filter: Filter, limit: number): Promise<Match[]> {
  const text = filter.text.trim();
  const rows = await select<Match & { seats: string }>(MATCHES, { ...filter, text, pattern: patternOf(text), limit });
  return rows.map((row) => ({ ...row, players: JSON.parse(row.seats) }));
}

/** A plain link could not send the token. */
async function exportMatch({ id }: Match): Promise<void> {
  download(`match-${id}.db`, await (await request("GET", `matches/${id}/export`)).blob());
}

function DeleteDialog({ match, onClose }: { match: Match; onClose: () => void }): JSX.Element {
  const { busy, error, run } = useAction();
  const remove = (): void => run(() => request("DELETE", `matches/${match.id}`).then(onClose));
  return (
    <Dialog title={`Delete match ${match.id}?`} onClose={onClose} onSubmit={remove}>
      <p>The whole record of “{matchName(match)}” goes, for good. Its forks stay.</p>
      <Fault error={error} />
      <footer>
        <button type="button" onClick={onClose}>
          Keep
        </button>
        <button type="submit" class="danger" disabled={busy}>
          Delete
        </button>
      </footer>
    </Dialog>
  );
}

function Row({ match, onDelete }: { match: Match; onDelete: () => void }): JSX.Element {
  const parent = match.parent_match_id;
  return (
    <tr>
      <td class="number dim">{match.id}</td>
      <td class="name">
        <div>
          <a class="clip" href={`#/matches/${match.id}`} title={matchName(match)}>
            {matchName(match)}
          </a>
          {match.label && <span class="tag clip">{match.label}</span>}
          {parent && (
            <a class="tag" href={`#/matches/${match.id}?tick=${match.fork_tick}&panel=fork&vs=${parent}`}>
              compare with {parent}
            </a>
          )}
        </div>
      </td>
      <td class="seats">
        <div>
          {[...groupBy(match.players, seatName)].map(([name, seats]) => (
            <span key={name} class="clip" title={name}>
              {seats.map(({ id }) => (
                <Badge key={id} player={id} size={12} />
              ))}{" "}
              {name}
            </span>
          ))}
        </div>
      </td>
      <td class="result">
        <div>
          <span class={`status clip ${match.status}`} title={outcome(match)}>
            {outcome(match)}
          </span>
        </div>
      </td>
      <td class="number">{count(match.tick)}</td>
      <td class="dim setting">
        <div>
          <span class="clip">{`${match.rules} · ${match.map}`}</span>
        </div>
      </td>
      <td class="number dim">{match.seed}</td>
      <td class="dim">{new Date(match.created_at).toLocaleString([], { dateStyle: "medium", timeStyle: "short" })}</td>
      <td class="number">
        <button type="button" class="quiet" onClick={() => exportMatch(match).catch(notifyError)}>
          Export
        </button>
        <button type="button" class="quiet" onClick={onDelete}>
          Delete
        </button>
      </td>
    </tr>
  );
}

interface Props {
  filter: Filter;
  /** The most to show. */
  rows: number;
  version: number;
  onChange: () => void;
  onMore: () => void;
}

export function Matches({ filter, rows, version, onChange, onMore }: Props): JSX.Element {
  const [doomed, setDoomed] = useState<Match>();
  const asked = JSON.stringify(filter);
  const { value, error } = useLoad(
    async () => ({ asked, matches: await findMatches(filter, rows + 1) }),
    [],
    [asked, rows, version],
    50,
  );
  const matches = error && value?.asked !== asked ? undefined : value?.matches;
  const close = (): void => {
    setDoomed(undefined);
    onChange();
  };
  return (
    <>
      <Fault error={error} />
      <table class="sheet" aria-label="Matches">
        <thead>
          <tr>
            <th class="number">Id</th>
            <th>Name</th>
            <th>Players</th>
            <th>Result</th>
            <th class="number">Ticks</th>
            <th>Rules and map</th>
            <th class="number">Seed</th>
            <th>Created</th>
            <th />
          </tr>
        </thead>
        <tbody>
          {matches?.slice(0, rows).map((match) => (
            <Row key={match.id} match={match} onDelete={() => setDoomed(match)} />
          ))}
        </tbody>
      </table>
      {matches?.length === 0 && (
        <p class="empty dim">
          {Object.values(filter).some(Boolean)
            ? "No match fits the filter."
            : "There are no matches yet. Start one, or import a file."}
        </p>
      )}
      {matches && matches.length > rows && (
        <button type="button" onClick={onMore}>
          Show older matches
        </button>
      )}
      {doomed && <DeleteDialog match={doomed} onClose={close} />}
    </>
  );
}
