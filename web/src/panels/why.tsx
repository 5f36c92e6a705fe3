// The chain of causes from a unit's running action back to its origin.
import type { JSX } from "preact";
import { get } from "../api/client";
import type { Link, Reply } from "../api/types";
import { Jump } from "../match/links";
import { type Place, useSession } from "../match/session";
import { count } from "../ui/format";
import { useLoad } from "../ui/load";
import { Fault } from "../ui/notices";
import { Prose } from "../ui/prose";
import { Section } from "../ui/section";
import { PANEL_REST_MS } from "./state";

function placeOf({ kind, id, tick }: Link): Partial<Place> {
  if (kind === "decision") return { tick, panel: "bot", decision: id };
  return kind === "blob" ? { tick, panel: "groups" } : { tick };
}

export function WhyChain({ unit }: { unit: number }): JSX.Element {
  const { side, tick } = useSession();
  const load = (): Promise<Reply<"getWhy">> => get(`${side.value.path}/units/${unit}/why`, { tick: tick.peek() });
  const { value: why, error } = useLoad(load, [unit], [tick.value], PANEL_REST_MS);
  return (
    <Section title="Why">
      <Fault error={error} />
      {why && (
        <p class="summary">
          <Prose text={why.summary} />
        </p>
      )}
      <ol class="chain">
        {why?.chain.map((cause) => (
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
      {why?.notes.map(({ text }) => (
        <p key={text} class="dim note">
          <Prose text={text} />
        </p>
      ))}
    </Section>
  );
}
