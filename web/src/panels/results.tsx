// The rows of a query. One that has a tick, a unit or a decision leads there.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Table } from "../api/types";
import { Jump } from "../match/links";
import { type Place, useSession } from "../match/session";
import { useSome } from "../ui/more";

const PAGE_ROWS = 200;

/** Where one cell leads, by its column's name. */
function placeOfCell(column: string, value: unknown): Partial<Place> | null {
  if (typeof value !== "number" || !Number.isInteger(value) || value < 0) return null;
  if (/(^|_)tick$/.test(column)) return { tick: value };
  if (/^(unit|(unit|other|target|killer|created)_id)$/.test(column)) return { unit: value };
  if (column === "decision_id") return { decision: value, panel: "bot" };
  return column === "match_id" ? { match: value } : null;
}

/** Of two columns that give the same thing, the first counts. */
function placeOfRow(columns: string[], row: unknown[]): Partial<Place> {
  const places = columns.map((column, i) => (column === "decision_id" ? null : placeOfCell(column, row[i])));
  return Object.assign({}, ...places.reverse());
}

export function Results({ table }: { table: Table }): JSX.Element {
  const session = useSession();
  const [shown, more] = useSome(table.rows, PAGE_ROWS);
  const [chosen, setChosen] = useState<unknown[]>();
  const { columns, rows } = table;
  const line = (row: unknown[], index: number): JSX.Element => {
    const found = placeOfRow(columns, row);
    const isElsewhere = found.match !== undefined && !session.sides.some(({ id }) => id === found.match);
    const place = isElsewhere ? { tick: 0, unit: null, ...found } : found;
    const leads = isElsewhere || "tick" in place || "unit" in place;
    const go = (): void => {
      setChosen(row);
      session.go(place);
    };
    return (
      <tr key={index} class={`${leads ? "leads" : ""} ${row === chosen ? "on" : ""}`} onClick={leads ? go : undefined}>
        {row.map((value, i) => {
          const own = placeOfCell(columns[i] ?? "", value);
          return (
            <td
              key={`${i}`}
              class={value === null ? "null" : typeof value}
              title={typeof value === "string" ? value : undefined}
            >
              {own ? <Jump to={{ ...place, ...own }}>{String(value)}</Jump> : String(value)}
            </td>
          );
        })}
      </tr>
    );
  };
  return (
    <div class="results">
      <table>
        <thead>
          <tr>
            {columns.map((column, i) => (
              <th key={`${i}`} class={typeof rows.find((row) => row[i] !== null)?.[i]}>
                {column}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>{shown.map(line)}</tbody>
      </table>
      {more}
    </div>
  );
}
