// The match as a whole: its result, what each player did, the findings and the inputs.
import type { JSX } from "preact";
import { Badge } from "../map/badge";
import { Jump } from "../match/links";
import { useNotes } from "../match/notes";
import { useSession } from "../match/session";
import { amounts, count, seatName, words } from "../ui/format";
import { Fault } from "../ui/notices";
import { Prose } from "../ui/prose";
import { Section } from "../ui/section";

const TALLIES = ["mined", "built", "trained", "researched", "lost", "refusals"] as const;
const MOST_INPUTS = 200;

export function ReportPanel(): JSX.Element {
  const seats = useSession().side.value.match.value.players;
  const { report, inputs } = useNotes();
  if (!report.value)
    return report.error ? <Fault error={report.error} /> : <p class="dim intro">Reading the record…</p>;
  const { summary, findings, omitted } = report.value;
  const given = inputs.value ?? [];
  return (
    <>
      <p class="summary intro">{summary.text}</p>
      <Section
        title="Findings"
        aside={<span class="dim">{findings.length ? count(findings.length + omitted) : "none"}</span>}
      >
        <ol class="chain loose">
          {findings.map(({ kind, tick, unit_id, text }) => {
            const body = (
              <>
                <b>{words(kind)}</b>
                <span class="when">{tick !== null && `tick ${count(tick)}`}</span>
                <span class="text">
                  <Prose text={text} />
                </span>
              </>
            );
            return (
              <li key={text} class="is-finding">
                {tick === null ? (
                  <div>{body}</div>
                ) : (
                  <Jump to={{ tick, unit: unit_id, panel: unit_id ? "unit" : "report" }}>{body}</Jump>
                )}
              </li>
            );
          })}
        </ol>
      </Section>
      <Section title="Players">
        {seats.map((seat, i) => (
          <article class="card" key={seat.id}>
            <header>
              <Badge player={seat.id} />
              <b class="clip">{seatName(seat)}</b>
            </header>
            {TALLIES.map((name) => [name, amounts(summary.players[i]?.[name])])
              .filter(([, text]) => text)
              .map(([name, text]) => (
                <div class="standing" key={name}>
                  <span>{name}</span>
                  <span>{text}</span>
                </div>
              ))}
          </article>
        ))}
      </Section>
      <Section
        title="Inputs"
        aside={
          <span class="dim">
            {given.length > MOST_INPUTS && `the last ${MOST_INPUTS} of `}
            {count(given.length)}
          </span>
        }
      >
        <Fault error={inputs.error} />
        {given.slice(-MOST_INPUTS).map(({ id, tick, body }) => (
          <div class="standing" key={id}>
            <Jump to={{ tick, unit: body.units?.[0] ?? null }}>tick {count(tick)}</Jump>
            <code class="clip">{JSON.stringify(body)}</code>
          </div>
        ))}
      </Section>
    </>
  );
}
