// The chains of causes from a unit's running actions back to their origins.
import type { JSX } from "preact";
import type { Link, Why } from "../api/types";
import { Jump } from "../match/links";
import type { Place } from "../match/session";
import { count } from "../ui/format";
import { Prose } from "../ui/prose";
import { Section } from "../ui/section";

/** A chain of effects may pass from unit to unit. */
function placeOf({ kind, id, tick, unit_id: unit }: Link): Partial<Place> {
  if (kind === "decision") return { tick, panel: "bot", decision: id };
  const place = typeof unit === "number" ? { tick, unit } : { tick };
  return kind === "blob" ? { ...place, panel: "groups", group: "blob" } : place;
}

function Chain({ chain }: { chain: Link[] }): JSX.Element {
  return (
    <ol class="chain">
      {chain.map((cause, i) => (
        <li key={`${i} ${cause.id}`} class={`is-${cause.kind}`}>
          <Jump to={placeOf(cause)}>
            <b>{cause.kind}</b>
            <span class="when">tick {count(cause.tick)}</span>
            <span class="text">
              <Prose text={cause.text} />
            </span>
          </Jump>
        </li>
      ))}
    </ol>
  );
}

function titleOf({ kind, name }: NonNullable<Why["changes"]>[number]): string {
  const titles = {
    stat: `Its last change of ${name}`,
    status: `How it came under ${name}`,
    type: "How it changed its type",
    holder: "How it came inside",
  };
  return titles[kind];
}

export function WhySections({ why }: { why: Why }): JSX.Element {
  return (
    <>
      {why.fate?.[0] && (
        <Section title="What ended it">
          <Chain chain={why.fate} />
        </Section>
      )}
      <Section title="Why">
        <p class="summary">
          <Prose text={why.summary} />
        </p>
        <Chain chain={why.chain} />
        {why.notes.map(({ text }) => (
          <p key={text} class="dim note">
            <Prose text={text} />
          </p>
        ))}
      </Section>
      {why.alongside.map(({ channel, chain }) => (
        <Section key={channel} title={`Alongside, on ${channel}`}>
          <Chain chain={chain} />
        </Section>
      ))}
      {why.changes?.map((change) => (
        <details key={`${change.kind} ${change.name}`} class="section folded">
          <summary>
            <h3>{titleOf(change)}</h3>
          </summary>
          <Chain chain={change.chain} />
        </details>
      ))}
    </>
  );
}
