// The match as a whole: its result, what each player did, the findings and the inputs.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { select } from "../api/client";
import type { Input } from "../api/types";
import { Badge } from "../map/badge";
import { Jump } from "../match/links";
import { commandsOf, useNotes } from "../match/notes";
import { useSession } from "../match/session";
import { ShrinkButton } from "../scenario/shrink";
import { amounts, count, seatLabel, words } from "../ui/format";
import { useLoad } from "../ui/load";
import { useSome } from "../ui/more";
import { Fault } from "../ui/notices";
import { Prose } from "../ui/prose";
import { Section } from "../ui/section";

const TALLIES = ["mined", "built", "trained", "researched", "lost", "refusals"] as const;
const FIRST_INPUTS = 200;

/** Read as text, a note keeps every digit. */
const INPUT_TEXT = "SELECT body, note FROM inputs WHERE match_id = :match AND input_id = :id";

function InputText({ id }: { id: number }): JSX.Element {
  const match = useSession().side.value.id;
  const { value: [row] = [], error } = useLoad(
    () => select<{ body: string; note: string | null }>(INPUT_TEXT, { match, id }),
    [match, id],
  );
  return error ? (
    <Fault error={error} />
  ) : (
    <code>{[row?.body, row?.note && `note: ${row.note}`].filter(Boolean).join("\n")}</code>
  );
}

function InputRow({ input }: { input: Input }): JSX.Element {
  const { id, tick, body } = input;
  const units = commandsOf(input)[0]?.units;
  const [isOpen, setOpen] = useState(false);
  return (
    <div class="standing">
      <Jump to={{ tick, unit: (Array.isArray(units) && units[0]) || null }}>tick {count(tick)}</Jump>
      <details class="input grow" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
        <summary class="clip">
          <code>{JSON.stringify(body)}</code>
        </summary>
        {isOpen && <InputText id={id} />}
      </details>
    </div>
  );
}

function Inputs(): JSX.Element {
  const { value: given = [], error } = useNotes().inputs;
  const [latest, more] = useSome(given.toReversed(), FIRST_INPUTS);
  return (
    <Section title="Inputs" aside={<span class="dim">{count(given.length)}</span>}>
      <Fault error={error} />
      {more}
      {latest.reverse().map((input) => (
        <InputRow key={input.id} input={input} />
      ))}
    </Section>
  );
}

export function ReportPanel(): JSX.Element {
  const seats = useSession().side.value.match.value.players;
  const { report } = useNotes();
  if (!report.value)
    return report.error ? <Fault error={report.error} /> : <p class="dim intro">Reading the record…</p>;
  const { summary, findings, omitted } = report.value;
  return (
    <>
      <p class="summary intro">{summary.text}</p>
      <Section
        title="Findings"
        aside={<span class="dim">{findings.length ? count(findings.length + omitted) : "none"}</span>}
      >
        <ol class="chain loose">
          {findings.map(({ kind, tick, unit_id, text, when }) => {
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
              <li key={when ? JSON.stringify(when) : text} class="is-finding">
                {tick === null ? (
                  <div>{body}</div>
                ) : (
                  <Jump to={{ tick, unit: unit_id, panel: unit_id ? "unit" : "report" }}>{body}</Jump>
                )}
                {when && (
                  <footer>
                    <ShrinkButton when={when} />
                  </footer>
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
              <b class="clip">{seatLabel(seat, seats)}</b>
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
      <Inputs />
    </>
  );
}
