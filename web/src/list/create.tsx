// A new match, from a form or from a setup written out.
import type { JSX } from "preact";
import { navigate } from "../address";
import { getDocuments, queryString, send } from "../api/client";
import type { Entry, Match } from "../api/types";
import { Badge } from "../map/badge";
import { Dialog } from "../ui/dialog";
import { Draft, DraftEditor, postDrafts, RevertButton } from "../ui/draft";
import { useAction } from "../ui/hooks";
import { amend, kept } from "../ui/kept";
import { useLoad } from "../ui/load";
import { Fault, notify, notifyError } from "../ui/notices";

const MOST_PLAYERS = 16;
const CLOCKS = { realtime: "in real time", step: "step by step", record: "to the end, at once" };

/** Where the shipped rules are at home. A map does not say which rules it is for. */
const USUAL: Record<string, { map: string; bots: string[] }> = {
  skirmish: { map: "duel", bots: ["", "rush"] },
  village: { map: "valley", bots: [""] },
  frontier: { map: "fords", bots: ["", "pioneer"] },
};

const FIRST = { name: "", seed: "", fog: false, clock: "realtime", rules: "skirmish", map: "duel", bots: ["", "rush"] };

function setupOf({ name, seed, bots, clock, ...rest }: typeof FIRST): unknown {
  return {
    ...(name && { name }),
    ...(seed && { seed: Number(seed) }),
    ...rest,
    clock: clock === "record" ? "step" : clock,
    players: bots.map((bot) => (bot ? { bot } : {})),
  };
}

const getLibrary = (): Promise<Entry[][]> => Promise.all(["rules", "maps", "bots"].map(getDocuments));

const options = (entries: Entry[]): JSX.Element[] =>
  entries.map(({ name, about }) => (
    <option key={name} value={name} title={about ?? undefined}>
      {name}
    </option>
  ));

export function CreateDialog({ onClose }: { onClose: () => void }): JSX.Element {
  const { value: [rules = [], maps = [], bots = []] = [], error: libraryError } = useLoad(getLibrary, []);
  const [filled, isJson] = [kept("new match", FIRST), kept("new match as JSON", false)];
  const form = filled.value;
  const draft = new Draft("setup", "Setup", setupOf(form));
  const { busy, error, run } = useAction();
  const change = (part: Partial<typeof FIRST>): void => amend(filled, part);
  const create = (): void =>
    run(async () => {
      const match: Match = await (isJson.value
        ? postDrafts<Match>("matches", draft.text, [draft])
        : send<Match>("POST", "matches", setupOf(form)));
      for (const { detail } of match.warnings ?? []) notify(detail);
      const records = form.clock === "record" && match.clock === "step";
      if (records) await send("POST", `matches/${match.id}/step`, { ticks: 1_000_000 }).catch(notifyError);
      const human = match.fog ? match.players.find((seat) => !seat.bot)?.id : null;
      navigate(`#/matches/${match.id}${queryString({ fog: human })}`);
    });

  const fields = (
    <div class="fields">
      <label class="wide">
        Name
        <input value={form.name} onInput={({ currentTarget }) => change({ name: currentTarget.value })} />
      </label>
      <label>
        Rules
        <select
          value={form.rules}
          onChange={({ currentTarget: { value } }) => change({ rules: value, ...USUAL[value] })}
        >
          {options(rules)}
        </select>
      </label>
      <label>
        Map
        <select value={form.map} onChange={({ currentTarget }) => change({ map: currentTarget.value })}>
          {options(maps)}
        </select>
      </label>
      {form.bots.map((bot, i) => (
        <label key={`${i}`}>
          <span>
            <Badge player={i + 1} size={12} /> Player {i + 1}
          </span>
          <select
            value={bot}
            onChange={({ currentTarget }) => change({ bots: form.bots.with(i, currentTarget.value) })}
          >
            <option value="">you, or a program</option>
            {options(bots.filter((entry) => !USUAL[form.rules] || (entry.rules ?? form.rules) === form.rules))}
          </select>
        </label>
      ))}
      <div class="wide">
        <button
          type="button"
          class="quiet"
          disabled={form.bots.length === MOST_PLAYERS}
          onClick={() => change({ bots: [...form.bots, ""] })}
        >
          Add a player
        </button>
        <button
          type="button"
          class="quiet"
          disabled={form.bots.length === 1}
          onClick={() => change({ bots: form.bots.slice(0, -1) })}
        >
          Remove one
        </button>
      </div>
      <label>
        Runs
        <select value={form.clock} onChange={({ currentTarget }) => change({ clock: currentTarget.value })}>
          {Object.entries(CLOCKS).map(([clock, title]) => (
            <option key={clock} value={clock}>
              {title}
            </option>
          ))}
        </select>
      </label>
      <label>
        Seed
        <input
          type="number"
          min={0}
          placeholder="random"
          value={form.seed}
          onInput={({ currentTarget }) => change({ seed: currentTarget.value })}
        />
      </label>
      <label class="inline">
        <input type="checkbox" checked={form.fog} onChange={() => change({ fog: !form.fog })} /> Fog of war
      </label>
    </div>
  );
  return (
    <Dialog title="New match" onClose={onClose} onSubmit={create}>
      {isJson.value ? <DraftEditor draft={draft} error={error} onRun={create} /> : fields}
      <Fault error={error ?? libraryError} />
      <footer>
        <button
          type="button"
          class="quiet"
          onClick={() => {
            isJson.value = !isJson.value;
          }}
        >
          {isJson.value ? "Back to the form" : `Edit as JSON${draft.isEdited ? " •" : ""}`}
        </button>
        {isJson.value && <RevertButton draft={draft} />}
        <span class="grow" />
        <button type="submit" class="primary" disabled={busy}>
          {busy ? "Starting…" : "Start"}
        </button>
      </footer>
    </Dialog>
  );
}
