// Values of expressions, and of the parts that a condition is made of.
import type { JSX } from "preact";
import type { Check, Part } from "../api/types";
import { UnitChips, UnitLink } from "../match/links";
import { count } from "../ui/format";

const NOTHINGS: Partial<Record<Part["type"], string>> = { unit: "nobody", point: "nowhere", name: "nothing" };

const pointText = (point: unknown): string => `(${(point as number[]).join(", ")})`;

export function Value({ type, value }: Pick<Part, "type" | "value">): JSX.Element {
  if (value === null || (Array.isArray(value) && !value.length)) return <span>{NOTHINGS[type] ?? "none"}</span>;
  if (type === "unit") return <UnitLink id={value as number} />;
  if (type === "group") return <UnitChips ids={value as number[]} />;
  if (type === "points") return <span>{(value as unknown[]).map(pointText).join(" ")}</span>;
  return <span>{type === "point" ? pointText(value) : String(value)}</span>;
}

/** A truth that is made by an operator says nothing that its operands' values do not. */
function isDerived({ type, text }: Part): boolean {
  let bare = text;
  while (/\([^()]*\)/.test(bare)) bare = bare.replace(/\([^()]*\)/g, "");
  return type === "truth" && /[\s<>=]/.test(bare);
}

/** `whole` is the text that they are parts of. */
export function Parts({ parts = [], whole }: { parts?: Part[]; whole?: string | null }): JSX.Element | null {
  const shown = parts.filter((part) => part.text !== whole && part.text !== "self" && !isDerived(part));
  if (!shown.length) return null;
  return (
    <dl class="parts">
      {shown.map((part, i) => (
        <div key={`${i}`}>
          <dt>{part.text}</dt>
          <dd>
            <Value {...part} />
          </dd>
        </div>
      ))}
    </dl>
  );
}

/** The candidates of a pick that each `where` refused, with the values of one of them. */
export function TurnedAway({ tests = [] }: { tests?: Check["turned_away"] }): JSX.Element {
  return (
    <>
      {tests.map(({ where, count: refused, parts }) => (
        <details key={where} class="turned-away">
          <summary>
            <code>{where}</code> turned away {count(refused)}
          </summary>
          <Parts parts={parts} whole={where} />
        </details>
      ))}
    </>
  );
}
