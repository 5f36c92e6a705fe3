// Ratings, and the score of each pairing. Every figure leads to its matches.
import type { JSX } from "preact";
import { get, queryString } from "../api/client";
import type { Reply } from "../api/types";
import { count } from "../ui/format";
import { useLoad } from "../ui/load";
import { Fault } from "../ui/notices";

type Table = Reply<"getStandings">;
type Standing = Table["standings"][number];
type Score = Table["pairings"][number];

/** A pairing is listed once, so it may have to be turned round. */
function scoreOf({ pairings }: Table, bot: string | null, opponent: string | null): Score | undefined {
  const turned = pairings.find((pairing) => pairing.bot_hash === opponent && pairing.opponent_hash === bot);
  if (turned) return { ...turned, wins: turned.losses, losses: turned.wins };
  return pairings.find((pairing) => pairing.bot_hash === bot && pairing.opponent_hash === opponent);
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
  const matchesOf = (bot: string | null, opponent?: string | null): string =>
    `#/${queryString({ label, bot, opponent })}`;
  const nameOf = ({ bot, bot_hash }: Standing): string =>
    standings.filter((other) => other.bot === bot).length > 1 ? `${bot} ${bot_hash?.slice(0, 6) ?? "(remote)"}` : bot;
  const pairing = (own: Standing, other: Standing): JSX.Element => {
    const score = scoreOf(table, own.bot_hash, other.bot_hash);
    return (
      <td key={other.bot_hash} class="pairing">
        {score && (
          <a
            href={matchesOf(own.bot_hash, other.bot_hash)}
            title={`${own.bot} against ${other.bot}: ${score.wins} won, ${score.draws} drawn, ${score.losses} lost`}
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
            <th key={other.bot_hash} class="pairing">{`v ${nameOf(other)}`}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {standings.map((own) => (
          <tr key={own.bot_hash}>
            <td class="name">
              <a href={matchesOf(own.bot_hash)}>{nameOf(own)}</a>
            </td>
            <td class="number">{own.rating}</td>
            <td class="range" title={`${own.rating_low} to ${own.rating_high}`}>
              <div>
                <span style={{ left: `${percent(own.rating_low)}%`, right: `${100 - percent(own.rating_high)}%` }} />
                <i style={{ left: `${percent(own.rating)}%` }} />
              </div>
            </td>
            {(["played", "wins", "draws", "losses"] as const).map((field) => (
              <td key={field} class="number">
                {count(own[field])}
              </td>
            ))}
            {standings.map((other) => pairing(own, other))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
