// The front page: the matches, and the standings of their bots.
import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { address, revise, wholeNumber } from "../address";
import { queryString, select } from "../api/client";
import { Brand, Pages } from "../ui/brand";
import { useKeptScroll, useKeys } from "../ui/hooks";
import { useLoad } from "../ui/load";
import { Fault } from "../ui/notices";
import { CreateDialog } from "./create";
import { ImportButton, type Imported, ImportResults } from "./import";
import { FILTERS, type Filter, Matches, RESULTS } from "./matches";
import { Standings } from "./standings";

const REFRESH_MS = 3000;
const FIRST_ROWS = 100;
const LABELS = "SELECT DISTINCT label FROM matches WHERE label NOT NULL ORDER BY label LIMIT 1000";

function Choice(props: {
  name: string;
  value: string;
  among: readonly string[];
  onChange: (value: string) => void;
}): JSX.Element {
  return (
    <select
      aria-label={props.name}
      value={props.value}
      onChange={({ currentTarget }) => props.onChange(currentTarget.value)}
    >
      <option value="">Any {props.name.toLowerCase()}</option>
      {props.among.map((value) => (
        <option key={value} value={value}>
          {value}
        </option>
      ))}
    </select>
  );
}

export function ListPage(): JSX.Element {
  const { path, query } = address.value;
  const showsStandings = path === "/standings";
  const filter = Object.fromEntries(FILTERS.map((name) => [name, query.get(name) ?? ""])) as Filter;
  const rows = wholeNumber(query.get("rows")) || FIRST_ROWS;
  const list = useKeptScroll<HTMLElement>();
  const [imported, setImported] = useState<Imported[]>([]);
  const [version, setVersion] = useState(0);
  const [isCreating, setCreating] = useState(false);
  const search = useRef<HTMLInputElement>(null);
  const refresh = (): void => setVersion((old) => old + 1);
  const labels = useLoad(() => select<{ label: string }>(LABELS, {}), [], [version], 1000);
  useEffect(() => {
    document.title = "Debrief";
    const timer = setInterval(() => document.hidden || refresh(), REFRESH_MS);
    return () => clearInterval(timer);
  }, []);
  useKeys(({ key }) => {
    if (key === "/") search.current?.focus();
    if (key === "n") setCreating(true);
    return key === "/" || key === "n";
  });
  const change = (part: Partial<Filter & { rows: number }>): void =>
    revise(`#${path || "/"}${queryString({ ...filter, ...part })}`);

  return (
    <>
      <header class="top">
        <Brand />
        <Pages />
        <ImportButton
          onProgress={(done) => {
            setImported(done);
            refresh();
          }}
        />
        <button type="button" class="primary" title="Key N" onClick={() => setCreating(true)}>
          New match
        </button>
      </header>
      <main class="list" ref={list}>
        {imported.length > 0 && <ImportResults done={imported} onClose={() => setImported([])} />}
        <div class="filters">
          {!showsStandings && (
            <input
              type="search"
              ref={search}
              aria-label="Filter"
              placeholder="Filter by name, player, rules or map"
              value={filter.text}
              onInput={({ currentTarget }) => change({ text: currentTarget.value })}
            />
          )}
          {!showsStandings && (
            <Choice
              name="Status"
              value={filter.status}
              among={["running", "paused", "finished"]}
              onChange={(status) => change({ status })}
            />
          )}
          <Choice
            name="Label"
            value={filter.label}
            among={labels.value?.map(({ label }) => label) ?? []}
            onChange={(label) => change({ label })}
          />
          {filter.bot && (
            <Choice name="Result" value={filter.result} among={RESULTS} onChange={(result) => change({ result })} />
          )}
          {filter.bot && (
            <button
              type="button"
              aria-pressed
              title="Drop this filter"
              onClick={() => change({ bot: "", opponent: "", result: "" })}
            >
              {filter.opponent ? "One pairing" : "One bot"} ×
            </button>
          )}
        </div>
        <Fault error={labels.error} />
        {showsStandings ? (
          <Standings label={filter.label} version={version} />
        ) : (
          <Matches
            filter={filter}
            rows={rows}
            version={version}
            onChange={refresh}
            onMore={() => change({ rows: rows * 2 })}
          />
        )}
      </main>
      {isCreating && <CreateDialog onClose={() => setCreating(false)} />}
    </>
  );
}
