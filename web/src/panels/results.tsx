// The rows of a query. One that has a tick, a unit or a decision leads there.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Table } from "../api/types";
import { Jump } from "../match/links";
import { useSession } from "../match/session";
import { useSome } from "../ui/more";
import { placeOfCell, placeOfRow } from "./runs";

const PAGE_ROWS = 200;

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
