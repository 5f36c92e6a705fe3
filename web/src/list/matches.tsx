import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { request, select } from "../api/client";
import type { Match } from "../api/types";
import { Badge } from "../map/badge";
import { Dialog } from "../ui/dialog";
import { count, matchName, outcome, seatName } from "../ui/format";
import { useAction } from "../ui/hooks";
import { useLoad } from "../ui/load";
import { Fault, notifyError } from "../ui/notices";

/** `bot` and `opponent` are hashes, since two versions of a bot may share a name. */
export type Filter = Record<"text" | "status" | "label" | "bot" | "opponent", string>;

const PAGE = 100;

// GET /matches lists the oldest first, and cannot search.
const MATCHES = `
  SELECT match_id AS id, *,
    (SELECT json_group_array(json_object('id', player, 'name', name, 'bot', bot)) FROM players WHERE match_id = m.match_id) AS seats
  FROM matches m
  WHERE :status IN ('', status) AND :label IN ('', label)
    AND (:bot = '' OR EXISTS (SELECT 1 FROM players WHERE match_id = m.match_id AND bot_hash = :bot))
    AND (:opponent = '' OR EXISTS (SELECT 1 FROM players WHERE match_id = m.match_id AND bot_hash = :opponent))
    AND (:text = '' OR instr(lower(printf('%s %s %s %s %s %s', match_id, name, label, rules, map,
      (SELECT group_concat(printf('%s %s', name, bot), ' ') FROM players WHERE match_id = m.match_id))), lower(:text)))
  ORDER BY match_id DESC LIMIT :limit`;

async function findMatches(filter: Filter, limit: number): Promise<Match[]> {
  const rows = await select<Match & { seats: string }>(MATCHES, { ...filter, text: filter.text.trim(), limit });
  return rows.map((row) => ({ ...row, players: JSON.parse(row.seats) }));
}

/** A plain link could not send the token. */
async function download(match: Match): Promise<void> {
  const href = URL.createObjectURL(await (await request("GET", `matches/${match.id}/export`)).blob());
  Object.assign(document.createElement("a"), { href, download: `match-${match.id}.db` }).click();
  URL.revokeObjectURL(href);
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
        <a href={`#/matches/${match.id}`}>{matchName(match)}</a>
        {match.label && <span class="tag">{match.label}</span>}
        {parent && (
          <a class="tag" href={`#/matches/${match.id}?tick=${match.fork_tick}&panel=fork&vs=${parent}`}>
            compare with {parent}
          </a>
        )}
      </td>
      <td class="seats">
        {match.players.map((seat) => (
          <span key={seat.id}>
            <Badge player={seat.id} size={12} /> {seatName(seat)}
          </span>
        ))}
      </td>
      <td>
        <span class={`status ${match.status}`}>{outcome(match)}</span>
      </td>
      <td class="number">{count(match.tick)}</td>
      <td class="dim">{`${match.rules} · ${match.map}`}</td>
      <td class="number dim">{match.seed}</td>
      <td class="dim">{new Date(match.created_at).toLocaleString([], { dateStyle: "medium", timeStyle: "short" })}</td>
      <td class="number">
        <button type="button" class="quiet" onClick={() => download(match).catch(notifyError)}>
          Export
        </button>
        <button type="button" class="quiet" onClick={onDelete}>
          Delete
        </button>
      </td>
    </tr>
  );
}

export function Matches({
  filter,
  version,
  onChange,
}: {
  filter: Filter;
  version: number;
  onChange: () => void;
}): JSX.Element {
  const [limit, setLimit] = useState(PAGE);
  const [doomed, setDoomed] = useState<Match>();
  const { value: matches, error } = useLoad(
    () => findMatches(filter, limit + 1),
    [],
    [JSON.stringify(filter), limit, version],
    50,
  );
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
          {matches?.slice(0, limit).map((match) => (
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
      {matches && matches.length > limit && (
        <button type="button" onClick={() => setLimit(limit * 2)}>
          Show older matches
        </button>
      )}
      {doomed && <DeleteDialog match={doomed} onClose={close} />}
    </>
  );
}
