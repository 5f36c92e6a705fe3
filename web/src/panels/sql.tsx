// The SQL console. Its query and rows outlive the panel.
import { completeFromList, ifNotIn } from "@codemirror/autocomplete";
import { SQLite, sql } from "@codemirror/lang-sql";
import type { Extension } from "@codemirror/state";
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { get, select } from "../api/client";
import type { Reply } from "../api/types";
import { useSession } from "../match/session";
import { Editor } from "../ui/editor";
import { groupBy, plural } from "../ui/format";
import { kept } from "../ui/kept";
import { useLoad } from "../ui/load";
import { Fault } from "../ui/notices";
import { Results } from "./results";
import { type Run, runOf, startRun, usedBy } from "./runs";

const TABLE_FUNCTIONS = ["units_at", "stacks_at", "blobs_at", "players_at", "unit_track"];

const COLUMNS = `
  SELECT t.name AS source, c.name AS field
  FROM (SELECT name FROM sqlite_schema WHERE type = 'view' UNION SELECT value FROM json_each(:functions)) t,
    pragma_table_info(t.name) c`;

const text = kept(
  "query",
  `SELECT tick, unit_id, event, detail, other_id, player, at_x AS x, at_y AS y
FROM unit_events
WHERE match_id = :match AND event = 'died'
ORDER BY tick`,
);

function summarise({ sql, params, answer }: Run): string {
  const { value: table, error } = answer.value;
  if (!table) return error ? "The query failed." : "Running…";
  const rows = `${plural(table.rows.length, "row")}${table.truncated ? ", cut short" : ""}`;
  return [`${rows} in ${table.milliseconds} ms`, ...usedBy(sql, params)].join(" · ");
}

/** Completes the views and table functions, and any of their columns. */
function useLanguage(): Extension {
  const functions = JSON.stringify(TABLE_FUNCTIONS);
  const { value: columns } = useLoad(() => select<{ source: string; field: string }>(COLUMNS, { functions }), []);
  return useMemo(() => {
    const sources = [...groupBy(columns ?? [], ({ source }) => source)];
    const schema = Object.fromEntries(sources.map(([source, own]) => [source, own.map(({ field }) => field)]));
    const fields = [...new Set(columns?.map(({ field }) => field))].map((label) => ({
      label,
      detail: "column",
      boost: 1,
    }));
    const language = sql({ dialect: SQLite, upperCaseKeywords: true, schema });
    const bare = ifNotIn(["String", "LineComment", ".", "CompositeIdentifier"], completeFromList(fields));
    return [language, language.language.data.of({ autocomplete: bare })];
  }, [columns]);
}

function Parameters(): JSX.Element {
  const { side, tick, unit } = useSession();
  return (
    <code class="dim clip grow">
      :match {side.value.id} · :tick {tick.value} · :unit {unit.value ?? "null"}
    </code>
  );
}

export function SqlPanel(): JSX.Element {
  const { side, tick, unit } = useSession();
  const recipes = useLoad(() => get<Reply<"listQueries">>("queries"), []).value?.queries ?? [];
  const language = useLanguage();
  const execute = (): void => startRun(text.value, { match: side.value.id, tick: tick.value, unit: unit.value });
  const cook = ({ currentTarget }: JSX.TargetedEvent<HTMLSelectElement>): void => {
    text.value = recipes.find(({ name }) => name === currentTarget.value)?.sql ?? text.value;
    currentTarget.blur();
    execute();
  };
  const run = runOf(side.value.id);
  const { value: table, error } = run?.answer.value ?? {};
  return (
    <div class="console">
      <div class="bar">
        <select aria-label="Cookbook" value="" onChange={cook}>
          <option value="" disabled>
            Cookbook…
          </option>
          {recipes.map(({ name, about }) => (
            <option key={name} value={name} title={about}>
              {about.includes("?") ? about.slice(0, about.indexOf("?") + 1) : name}
            </option>
          ))}
        </select>
        <Parameters />
        <button type="button" class="primary" title="Ctrl+Enter" onClick={execute}>
          Run
        </button>
      </div>
      <Editor
        label="SQL"
        text={text.value}
        language={language}
        onRun={execute}
        onChange={(typed) => {
          text.value = typed;
        }}
      />
      <Fault error={error} />
      {table && <Results table={table} />}
      <p class="dim foot">
        {run
          ? summarise(run)
          : "Ctrl+Enter runs the query. A row with a tick or a unit leads there, and one with x and y is drawn."}
        {!unit.value && text.value.includes(":unit") && " · Select a unit to set :unit."}
      </p>
    </div>
  );
}
