// The front page: the matches, and the standings of their bots.
import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { address } from "../address";
import { queryString, request, select } from "../api/client";
import { Brand } from "../ui/brand";
import { useAction, useKeys } from "../ui/hooks";
import { useLoad } from "../ui/load";
import { Fault, notify } from "../ui/notices";
import { CreateDialog } from "./create";
import { type Filter, Matches } from "./matches";
import { Standings } from "./standings";

const REFRESH_MS = 3000;
const LABELS = "SELECT DISTINCT label FROM matches WHERE label NOT NULL ORDER BY label LIMIT 1000";

function filterOf(query: URLSearchParams): Filter {
  const [text = "", status = "", label = "", bot = "", opponent = ""] = [
    "text",
    "status",
    "label",
    "bot",
    "opponent",
  ].map((name) => query.get(name) ?? "");
  return { text, status, label, bot, opponent };
}

function ImportButton({ onDone }: { onDone: () => void }): JSX.Element {
  const picker = useRef<HTMLInputElement>(null);
  const { busy, run } = useAction();
  const send = ({ currentTarget }: JSX.TargetedEvent<HTMLInputElement>): void => {
    const files = [...(currentTarget.files ?? [])];
    currentTarget.value = "";
    run(async () => {
      for (const file of files) {
        const outcome = await request("POST", "imports", file)
          .then((reply) => reply.json())
          .then(
            ({ matches: { length }, already_there: known }) =>
              `read ${length} ${length === 1 ? "match" : "matches"}${known.length ? `; ${known.length} already here` : ""}.`,
            (error: Error) => error.message,
          );
        notify(`${file.name}: ${outcome}`);
      }
      onDone();
    });
  };
  return (
    <>
      <input type="file" multiple hidden ref={picker} onChange={send} />
      <button type="button" disabled={busy} onClick={() => picker.current?.click()}>
        {busy ? "Importing…" : "Import"}
      </button>
    </>
  );
}

export function ListPage(): JSX.Element {
  const { path, query } = address.value;
  const showsStandings = path === "/standings";
  const filter = filterOf(query);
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
  const change = (part: Partial<Filter>): void =>
    location.replace(`#${path || "/"}${queryString({ ...filter, ...part })}`);
  const kept = queryString({ label: filter.label });

  return (
    <>
      <header class="top">
        <Brand />
        <nav class="tabs grow">
          <a href={`#/${kept}`} aria-current={!showsStandings}>
            Matches
          </a>
          <a href={`#/standings${kept}`} aria-current={showsStandings}>
            Standings
          </a>
        </nav>
        <ImportButton onDone={refresh} />
        <button type="button" class="primary" title="Key N" onClick={() => setCreating(true)}>
          New match
        </button>
      </header>
      <main class="list">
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
            <select
              aria-label="Status"
              value={filter.status}
              onChange={({ currentTarget }) => change({ status: currentTarget.value })}
            >
              <option value="">Any status</option>
              <option>running</option>
              <option>paused</option>
              <option>finished</option>
            </select>
          )}
          <select
            aria-label="Label"
            value={filter.label}
            onChange={({ currentTarget }) => change({ label: currentTarget.value })}
          >
            <option value="">Any label</option>
            {labels.value?.map(({ label }) => (
              <option key={label} value={label}>
                {label}
              </option>
            ))}
          </select>
          {filter.bot && (
            <button
              type="button"
              aria-pressed
              title="Drop this filter"
              onClick={() => change({ bot: "", opponent: "" })}
            >
              {filter.opponent ? "One pairing" : "One bot"} ×
            </button>
          )}
        </div>
        <Fault error={labels.error} />
        {showsStandings ? (
          <Standings label={filter.label} version={version} />
        ) : (
          <Matches filter={filter} version={version} onChange={refresh} />
        )}
      </main>
      {isCreating && <CreateDialog onClose={() => setCreating(false)} />}
    </>
  );
}
