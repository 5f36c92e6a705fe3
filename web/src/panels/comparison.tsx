// How the two matches on the screen differ: first, and at this tick.
import type { JSX } from "preact";
import { get } from "../api/client";
import type { Divergence } from "../api/types";
import { Jump } from "../match/links";
import { useNotes } from "../match/notes";
import { useSession } from "../match/session";
import type { Side } from "../match/side";
import { count, outcome } from "../ui/format";
import { useLoad } from "../ui/load";
import { Fault } from "../ui/notices";
import { Section } from "../ui/section";
import { PANEL_REST_MS } from "./state";

const MOST_FIELDS = 60;

function Fields({ divergence, a, b }: { divergence: Divergence; a: Side; b: Side }): JSX.Element {
  const shown = (value: unknown): string => (value === null ? "absent" : String(value));
  return (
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
        {divergence.fields.slice(0, MOST_FIELDS).map(({ table, id, field, ...values }) => (
          <tr key={`${table} ${id} ${field}`}>
            <td>
              {table === "units" ? <Jump to={{ tick: divergence.tick, unit: id }}>unit {id}</Jump> : `${table} ${id}`}
            </td>
            <td>{field}</td>
            <td class="number">{shown(values.a)}</td>
            <td class="number">{shown(values.b)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function Comparison({ a, b }: { a: Side; b: Side }): JSX.Element {
  const { value: first, error } = useNotes().divergence;
  const tick = Math.min(useSession().tick.value, a.lastTick.value, b.lastTick.value);
  const load = (): Promise<{ divergence: Divergence | null }> => get(`${a.path}/diff/${b.id}`, { tick });
  const now = useLoad(load, [], [tick], PANEL_REST_MS);
  const here = now.value?.divergence;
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
