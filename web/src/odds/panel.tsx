// Asks how likely an outcome was, and lists the turns at which it was settled.
import type { JSX } from "preact";
import { askerText, type Question } from "../ask/questions";
import { Jump } from "../match/links";
import { useSession } from "../match/session";
import { count, outcome } from "../ui/format";
import { useAction } from "../ui/hooks";
import { amend, kept } from "../ui/kept";
import { Fault, Warnings } from "../ui/notices";
import { Prose } from "../ui/prose";
import { Section } from "../ui/section";
import { otherSeed, playOtherWay, type Reckoning, reckon, reckoningOf, type Turn, work } from "./reckoning";

const RUNS = [16, 64, 256];

const settings = kept("odds", { subject: "", runs: 16 });

const percent = (share: number): string => `${Math.round(share * 100)}%`;

function TurnCard({ odds, turn }: { odds: Reckoning; turn: Turn }): JSX.Element {
  const session = useSession();
  const side = session.side.value;
  const { busy, error, run } = useAction();
  const compare = (): void =>
    run(async () => session.go({ match: side.id, tick: turn.from, vs: await playOtherWay(side, odds, turn) }));
  return (
    <article class="card turn" aria-label={`Turn at tick ${turn.from}`}>
      <header>
        <b>{`${turn.change > 0 ? "Up" : "Down"} ${percent(Math.abs(turn.change))}`}</b>
        <span class="when">
          <Jump to={{ tick: turn.from }}>tick {count(turn.from)}</Jump> to{" "}
          <Jump to={{ tick: turn.to }}>tick {count(turn.to)}</Jump>
        </span>
      </header>
      {turn.text.split(/(?<=\.) (?=[A-Z])/).map((sentence, i) => (
        <p key={sentence} class={i ? "note dim" : "note"}>
          <Prose text={sentence} />
        </p>
      ))}
      {otherSeed(odds, turn) !== null && (
        <footer>
          <button type="button" title="Fork here with a seed that ended otherwise" disabled={busy} onClick={compare}>
            {busy ? "Simulating…" : "See it go the other way"}
          </button>
        </footer>
      )}
      <Fault error={error} />
    </article>
  );
}

function Answer({ odds, isWorking }: { odds: Reckoning; isWorking: boolean }): JSX.Element {
  const { title, points, turns, warnings } = odds;
  return (
    <>
      <Warnings warnings={warnings} />
      <Section title="Turns" aside={<span class="dim clip">{title}</span>}>
        {turns?.map((turn) => (
          <TurnCard key={turn.from} odds={odds} turn={turn} />
        ))}
        {!turns?.length && (
          <p class="dim">
            {turns
              ? "The odds never jumped by more than luck explains."
              : isWorking
                ? "Playing on from each tick…"
                : "It was stopped before the turns were found."}
          </p>
        )}
      </Section>
      <Section title="Points">
        <table class="plain">
          <thead>
            <tr>
              <th>From</th>
              <th class="number">Came true</th>
              <th class="number">Likely range</th>
            </tr>
          </thead>
          <tbody>
            {points.map(({ tick, hits, runs, low, high }) => (
              <tr key={tick}>
                <td>
                  <Jump to={{ tick }}>tick {count(tick)}</Jump>
                </td>
                <td class="number">{`${hits} of ${runs}`}</td>
                <td class="number dim">{`${percent(low)} to ${percent(high)}`}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </Section>
    </>
  );
}

export function OddsPanel(): JSX.Element {
  const session = useSession();
  const side = session.side.value;
  const match = side.match.value;
  const subjects = new Map<string, Question | undefined>([
    ...(match.winner ? [[outcome(match), undefined] as const] : []),
    ...session.watches.value.map((watch) => [`${watch.if} (${askerText(watch)})`, watch] as const),
  ]);
  const [first] = subjects.keys();
  const { subject: wanted, runs } = settings.value;
  const subject = subjects.has(wanted) ? wanted : first;
  const odds = reckoningOf(side).value;
  const { stop, error } = work.value?.match === side.id ? work.value : {};
  return (
    <>
      {subject && (
        <div class="bar">
          <select
            class="grow"
            aria-label="Outcome"
            value={subject}
            onChange={({ currentTarget }) => amend(settings, { subject: currentTarget.value })}
          >
            {[...subjects.keys()].map((title) => (
              <option key={title} value={title}>
                {title}
              </option>
            ))}
          </select>
          <select
            aria-label="Runs"
            value={runs}
            onChange={({ currentTarget }) => amend(settings, { runs: Number(currentTarget.value) })}
          >
            {RUNS.map((some) => (
              <option key={some} value={some}>{`${some} runs`}</option>
            ))}
          </select>
          <button
            type="button"
            class="primary"
            onClick={stop ?? (() => reckon(side, subject, subjects.get(subject), runs))}
          >
            {stop ? "Stop" : "Work out"}
          </button>
        </div>
      )}
      <Fault error={error} />
      {odds ? (
        <Answer odds={odds} isWorking={stop !== undefined} />
      ) : (
        <p class="dim intro">
          The match is played on many times from each of some ticks, with other seeds, to see when an outcome was
          settled. The outcome is the winner's win, or that a <Jump to={{ panel: "watch" }}>watch</Jump> comes true.
          {!subject && " This match has no winner, so add a watch first."}
        </p>
      )}
    </>
  );
}
