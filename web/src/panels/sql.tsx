// The SQL console. Its query and rows outlive the panel, so a row may lead to another match.
import { completeFromList, ifNotIn } from "@codemirror/autocomplete";
import { SQLite, sql } from "@codemirror/lang-sql";
import type { Extension } from "@codemirror/state";
import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { get, select, send } from "../api/client";
import type { Reply, Table } from "../api/types";
import { useSession } from "../match/session";
import { Editor } from "../ui/editor";
import { count, groupBy } from "../ui/format";
import { useAction } from "../ui/hooks";
import { useLoad } from "../ui/load";
import { Fault } from "../ui/notices";
import { Results } from "./results";

const TABLE_FUNCTIONS = ["units_at", "stacks_at", "blobs_at", "players_at", "unit_track"];

const COLUMNS = `
  SELECT t.name AS source, c.name AS field
  FROM (SELECT name FROM sqlite_schema WHERE type = 'view' UNION SELECT value FROM json_each(:functions)) t,
    pragma_table_info(t.name) c`;

const text = signal(`SELECT tick, unit_id, event, detail, other_id
FROM unit_events
WHERE match_id = :match AND event = 'died'
ORDER BY tick`);

const answer = signal<{ table: Table; milliseconds: number; run: number } | null>(null);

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
  const { side, playback, unit } = useSession();
  return (
    <code class="dim clip grow">
      :match {side.value.id} · :tick {playback.tick.value} · :unit {unit.value ?? "null"}
    </code>
  );
}

export function SqlPanel(): JSX.Element {
  const { side, playback, unit } = useSession();
  const recipes = useLoad(() => get<Reply<"listQueries">>("queries"), []).value?.queries ?? [];
  const language = useLanguage();
  const { busy, error, run } = useAction();
  const execute = (): void =>
    run(async () => {
      const start = performance.now();
      const params = { match: side.value.id, tick: playback.tick.value, unit: unit.value };
      answer.value = null;
      const table = await send<Table>("POST", "sql", { sql: text.value, params });
      answer.value = { table, milliseconds: Math.round(performance.now() - start), run: start };
    });
  const cook = ({ currentTarget }: JSX.TargetedEvent<HTMLSelectElement>): void => {
    text.value = recipes.find(({ name }) => name === currentTarget.value)?.sql ?? text.value;
    currentTarget.blur();
    execute();
  };
  const result = answer.value;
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
        <button type="button" class="primary" title="Ctrl+Enter" disabled={busy} onClick={execute}>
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
      {result && <Results key={result.run} table={result.table} />}
      <p class="dim foot">
        {result
          ? `${count(result.table.rows.length)} ${result.table.rows.length === 1 ? "row" : "rows"}${result.table.truncated ? ", cut short" : ""} in ${result.milliseconds} ms`
          : busy
            ? "Running…"
            : "Ctrl+Enter runs the query. A row with a tick or a unit leads there."}
        {!unit.value && text.value.includes(":unit") && " · Select a unit to set :unit."}
      </p>
    </div>
  );
}
