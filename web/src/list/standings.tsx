// Ratings, and the score of each pairing. Every figure leads to its matches.
import type { JSX } from "preact";
import { get, queryString } from "../api/client";
import type { Reply } from "../api/types";
import { count } from "../ui/format";
import { useLoad } from "../ui/load";
import { Fault } from "../ui/notices";
import { entrantOf, RESULTS } from "./matches";

type Table = Reply<"getStandings">;
type Standing = Table["standings"][number];
type Score = Table["pairings"][number];

const keyOf = ({ bot, bot_hash }: Standing): string => entrantOf(bot, bot_hash);

/** A pairing is listed once, so it may have to be turned round. Against itself, a bot's score is the first seat's. */
function scoreOf({ pairings }: Table, own: Standing, other: Standing): Score | undefined {
  const find = (a: Standing, b: Standing): Score | undefined =>
    pairings.find(
      ({ bot, bot_hash, opponent, opponent_hash }) =>
        entrantOf(bot, bot_hash) === keyOf(a) && entrantOf(opponent, opponent_hash) === keyOf(b),
    );
  const turned = find(other, own);
  return find(own, other) ?? (turned && { ...turned, wins: turned.losses, losses: turned.wins });
}

export function Standings({ label, version }: { label: string; version: number }): JSX.Element {
  const { value: table, error } = useLoad(() => get<Table>("standings", { label }), [label], [version], 1000);
  if (!table) return <Fault error={error} />;
  const { standings } = table;
  if (!standings.length)
    return (
      <p class="empty dim">
        No match between two bots has finished. <code>debrief tournament --bots rush,macro</code> plays some.
      </p>
    );
  const least = Math.min(...standings.map(({ rating_low }) => rating_low));
  const most = Math.max(...standings.map(({ rating_high }) => rating_high));
  const percent = (rating: number): number => ((rating - least) / (most - least || 1)) * 100;
  const matchesOf = (own: Standing, more: { opponent?: string; result?: string } = {}): string =>
    `#/${queryString({ label, bot: keyOf(own), ...more })}`;
  const nameOf = ({ bot, bot_hash }: Standing): string =>
    standings.filter((other) => other.bot === bot).length > 1 ? `${bot} ${bot_hash?.slice(0, 6) ?? "(remote)"}` : bot;
  const pairing = (own: Standing, other: Standing): JSX.Element => {
    const score = scoreOf(table, own, other);
    const who =
      own === other ? `${nameOf(own)} in the first seat, against itself` : `${nameOf(own)} against ${nameOf(other)}`;
    return (
      <td key={keyOf(other)} class="pairing">
        {score && (
          <a
            href={matchesOf(own, { opponent: keyOf(other) })}
            title={`${who}: ${score.wins} won, ${score.draws} drawn, ${score.losses} lost`}
            class={score.wins > score.losses ? "ahead" : score.wins < score.losses ? "behind" : ""}
          >
            {`${score.wins}–${score.losses}`}
          </a>
        )}
      </td>
    );
  };
  return (
    <table class="sheet" aria-label="Standings">
      <thead>
        <tr>
          <th>Bot</th>
          <th class="number">Rating</th>
          <th>Likely range</th>
          {["Played", "Won", "Drawn", "Lost"].map((title) => (
            <th key={title} class="number">
              {title}
            </th>
          ))}
          {standings.map((other) => (
            <th key={keyOf(other)} class="pairing clip">{`v ${nameOf(other)}`}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {standings.map((own) => (
          <tr key={keyOf(own)}>
            <td class="entrant clip">
              <a href={matchesOf(own)}>{nameOf(own)}</a>
            </td>
            <td class="number">{own.rating}</td>
            <td class="range" title={`${own.rating_low} to ${own.rating_high}`}>
              <div>
                <span style={{ left: `${percent(own.rating_low)}%`, right: `${100 - percent(own.rating_high)}%` }} />
                <i style={{ left: `${percent(own.rating)}%` }} />
              </div>
            </td>
            <td class="number">{count(own.played)}</td>
            {[own.wins, own.draws, own.losses].map((matches, i) => (
              <td key={RESULTS[i]} class="number">
                {matches ? (
                  <a
                    href={matchesOf(own, { result: RESULTS[i] })}
                    title={`The matches that ${nameOf(own)} has ${RESULTS[i]}`}
                  >
                    {count(matches)}
                  </a>
                ) : (
                  0
                )}
              </td>
            ))}
            {standings.map((other) => pairing(own, other))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
