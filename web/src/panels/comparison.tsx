// How the two matches on the screen differ: first, and at this tick.
import type { JSX } from "preact";
import { get } from "../api/client";
import type { Divergence, Reply } from "../api/types";
import { Jump } from "../match/links";
import { useNotes } from "../match/notes";
import type { Side } from "../match/side";
import { count, outcome } from "../ui/format";
import { useLoad } from "../ui/load";
import { useMore } from "../ui/more";
import { Fault } from "../ui/notices";
import { Section } from "../ui/section";
import { useAtTick } from "./tick";

const FIRST_FIELDS = 60;

const getDivergence = async (a: Side, b: Side, tick: number, skip?: number): Promise<Divergence | null> =>
  (await get<Reply<"diffMatches">>(`${a.path}/diff/${b.id}`, { tick, skip })).divergence;

/** The tables are named in the plural. */
const rowName = (table: string, id: number): string =>
  `${table.replace(/ies$/, "y").replace(/(?<=us)es$|s$/, "")} ${id}`;

function Fields({ divergence, a, b }: { divergence: Divergence; a: Side; b: Side }): JSX.Element {
  const shown = (value: unknown): string => (value === null ? "absent" : String(value));
  const [most, more] = useMore(divergence.fields.length + divergence.more, FIRST_FIELDS);
  const load = async (): Promise<Divergence["fields"]> => {
    const fields = [...divergence.fields];
    for (let page: Divergence | null = divergence; page?.more && fields.length < most; ) {
      page = await getDivergence(a, b, divergence.tick, fields.length);
      fields.push(...(page?.fields ?? []));
    }
    return fields;
  };
  const { value: fields = divergence.fields, error } = useLoad(load, [divergence.tick], [most]);
  return (
    <>
      <table class="plain">
        <thead>
          <tr>
            <th>Row</th>
            <th>Field</th>
            <th class="number">Match {a.id}</th>
            <th class="number">Match {b.id}</th>
          </tr>
        </thead>
        <tbody>
          {fields.slice(0, most).map(({ table, id, field, ...values }) => (
            <tr key={`${table} ${id} ${field}`}>
              <td>
                {table === "units" ? (
                  <Jump to={{ tick: divergence.tick, unit: id }}>unit {id}</Jump>
                ) : (
                  rowName(table, id)
                )}
              </td>
              <td>{field}</td>
              <td class="number">{shown(values.a)}</td>
              <td class="number">{shown(values.b)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {more}
      <Fault error={error} />
    </>
  );
}

export function Comparison({ a, b }: { a: Side; b: Side }): JSX.Element {
  const { value: first, error } = useNotes().divergence;
  const now = useAtTick((tick) => getDivergence(a, b, Math.min(tick, a.lastTick.peek(), b.lastTick.peek())));
  const here = now.value;
  return (
    <>
      <Section title="Outcome">
        {[a, b].map(({ id, match }) => (
          <div class="standing" key={id}>
            <span>Match {id}</span>
            <span>{`${outcome(match.value)}, at tick ${count(match.value.tick)}`}</span>
          </div>
        ))}
      </Section>
      <Section
        title="First difference"
        aside={first && <Jump to={{ tick: first.tick }}>tick {count(first.tick)}</Jump>}
      >
        <Fault error={error ?? now.error} />
        {first && <Fields divergence={first} a={a} b={b} />}
        {first === null && <p class="dim">None, in the ticks that both have run.</p>}
      </Section>
      {here && here.tick !== first?.tick && (
        <Section title={`At tick ${count(here.tick)}`}>
          <Fields divergence={here} a={a} b={b} />
        </Section>
      )}
    </>
  );
}
