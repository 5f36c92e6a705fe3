// What a unit tried and did not do: the conditions of one tick, and what stood in the way of an action.
import type { Signal } from "@preact/signals";
import type { JSX } from "preact";
import { Problem } from "../api/client";
import type { Check, Rules, Why } from "../api/types";
import { Parts, TurnedAway } from "../ask/values";
import { Jump } from "../match/links";
import { offersFor } from "../play/orders";
import { words } from "../ui/format";
import { kept } from "../ui/kept";
import { Fault } from "../ui/notices";
import { Prose } from "../ui/prose";
import { Section } from "../ui/section";

/** An action and perhaps a type, as in "build barracks". It stays as other units under these rules are chosen. */
export const soughtIn = (rules: Rules): Signal<string> => kept(`why not ${rules.name}`, "");

/** The orders that suit the type, and then the other actions of units. */
function menuOf(rules: Rules, type: string): [string, string[]][] {
  const orders = offersFor(rules, [type], false).map(({ action, type }) => (type ? `${action} ${type}` : action));
  const others = Object.entries(rules.actions ?? {}).flatMap(([name, action]) => (action.for === "groups" ? [] : name));
  return [
    ["Orders", orders],
    [
      "Other actions",
      [...new Set([...others, soughtIn(rules).value])].filter((name) => name && !orders.includes(name)).sort(),
    ],
  ];
}

function Obstacles({ why }: { why: Why }): JSX.Element {
  const { summary, obstacles = [] } = why;
  return (
    <>
      <p class="summary">
        <Prose text={summary.replace(obstacles[0]?.text ?? "", "")} />
      </p>
      <ol class="chain loose">
        {obstacles.map(({ kind, cause, text, decision_id: decision }) => (
          <li key={text} class="is-rule">
            <div>
              <b>{`${kind} · ${words(cause)}`}</b>
              {decision && (
                <Jump class="when" to={{ panel: "bot", decision }}>
                  decision {decision}
                </Jump>
              )}
              <span class="text">
                <Prose text={text} />
              </span>
            </div>
          </li>
        ))}
      </ol>
    </>
  );
}

export function WhyNot(props: { rules: Rules; type: string; answer?: Why | Problem }): JSX.Element {
  const { rules, type, answer } = props;
  const sought = soughtIn(rules);
  const choose = ({ currentTarget }: JSX.TargetedEvent<HTMLSelectElement>): void => {
    sought.value = currentTarget.value;
    currentTarget.blur();
  };
  const menu = (
    <select aria-label="Action" value={sought.value} onChange={choose}>
      <option value="">Choose an action…</option>
      {menuOf(rules, type).map(([title, names]) => (
        <optgroup key={title} label={title}>
          {names.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </optgroup>
      ))}
    </select>
  );
  return (
    <Section title="Why not" aside={menu}>
      {answer instanceof Problem ? <Fault error={answer} /> : answer && <Obstacles why={answer} />}
    </Section>
  );
}

const VERBS: Partial<Record<Check["kind"], string>> = {
  refusal: "is refused as",
  exit: "ends as",
  stacking: "pushes",
  dealing: "deals",
};

/** What follows if it holds. */
function titleOf({ kind, action, outcome }: Check): string {
  if (kind === "reflex") return `the reflex ${outcome} begins ${action}`;
  return outcome ? `${action} ${VERBS[kind]} ${outcome}` : `${kind} of ${action}`;
}

export function Checks({ checks = [] }: { checks?: Check[] }): JSX.Element {
  return (
    <Section title="Conditions tried" aside={!checks.length && <span class="dim">none in this tick</span>}>
      <ol class="checks">
        {checks.map((check, i) => (
          <li key={`${i}`} class={`step ${check.passed ? "" : "is-failed"}`}>
            <code>{check.text}</code>
            <span class="when" title="What follows if it holds">
              {titleOf(check)}
            </span>
            <Parts parts={check.parts} whole={check.text} />
            <TurnedAway tests={check.turned_away} />
          </li>
        ))}
      </ol>
    </Section>
  );
}
