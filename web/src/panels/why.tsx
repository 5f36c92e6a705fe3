// The chains of causes from a unit's running actions back to their origins.
import type { JSX } from "preact";
import type { Link, Why } from "../api/types";
import { Jump } from "../match/links";
import type { Place } from "../match/session";
import { count } from "../ui/format";
import { Prose } from "../ui/prose";
import { Section } from "../ui/section";

function placeOf({ kind, id, tick }: Link): Partial<Place> {
  if (kind === "decision") return { tick, panel: "bot", decision: id };
  return kind === "blob" ? { tick, panel: "groups", group: "blob" } : { tick };
}

function Chain({ chain }: { chain: Link[] }): JSX.Element {
  return (
    <ol class="chain">
      {chain.map((cause) => (
        <li key={`${cause.kind} ${cause.id}`} class={`is-${cause.kind}`}>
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

export function WhySections({ why }: { why: Why }): JSX.Element {
  return (
    <>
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
    </>
  );
}
