// "Fork here": edit the rules or a bot, play on from this tick, and compare.
import { type Signal, signal } from "@preact/signals";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { navigate } from "../address";
import { queryString, send } from "../api/client";
import type { Match } from "../api/types";
import { useSession } from "../match/session";
import type { Side } from "../match/side";
import { Editor, JSON_LANGUAGE } from "../ui/editor";
import { count, seatName } from "../ui/format";
import { useAction } from "../ui/hooks";
import { mergePatch, parse, pretty } from "../ui/json";
import { Fault, notifyError } from "../ui/notices";
import { Comparison } from "./comparison";

interface Draft {
  title: string;
  /** 0 for the rules. */
  player: number;
  recorded: unknown;
  original: string;
  text: Signal<string>;
}

/** Edits are kept while the match is open, whichever panel is shown. */
const drafts = new WeakMap<Side, Draft[]>();

function draftsOf(side: Side): Draft[] {
  const draft = (title: string, player: number, recorded: unknown): Draft => {
    const original = pretty(recorded);
    return { title, player, recorded, original, text: signal(original) };
  };
  const made = drafts.get(side) ?? [
    draft("Rules", 0, side.setup.rules),
    ...side.match.peek().players.flatMap((seat, i) => {
      const bot = side.setup.players[i]?.bot;
      return bot ? [draft(`Bot ${seat.id}: ${seatName(seat)}`, seat.id, bot)] : [];
    }),
  ];
  drafts.set(side, made);
  return made;
}

/** `human` is the bot's seat that the user takes over, or 0. */
function changesOf(side: Side, human: number): { rules: unknown; players: unknown[] } {
  const edited = draftsOf(side).map((draft) => ({ ...draft, document: parse(draft.text.value, draft.title) }));
  const seat = (player: number): unknown => {
    const draft = edited.find((other) => other.player === player);
    if (player === human) return {};
    return draft && mergePatch(draft.recorded, draft.document) ? { bot: draft.document } : null;
  };
  return {
    rules: mergePatch(side.setup.rules, edited[0]?.document),
    players: side.setup.players.map((_, i) => seat(i + 1)),
  };
}

function ForkButton({ busy }: { busy: boolean }): JSX.Element {
  const tick = useSession().tick.value;
  return (
    <button type="submit" class="primary" disabled={busy}>
      {busy ? "Simulating…" : `Fork at tick ${count(tick)}`}
    </button>
  );
}

function ForkForm(): JSX.Element {
  const session = useSession();
  const side = session.side.value;
  const all = draftsOf(side);
  const [shown, setShown] = useState(all[0] as Draft);
  const { busy, error, run } = useAction();
  const submit = (event: JSX.TargetedSubmitEvent<HTMLFormElement>): void => {
    event.preventDefault();
    const fields = new FormData(event.currentTarget);
    const [tick, then] = [session.tick.value, String(fields.get("then"))];
    run(async () => {
      const request = { tick, name: `fork of ${side.id} at ${tick}`, inputs: fields.get("inputs") ? "keep" : "drop" };
      const fork = await send<Match>("POST", `${side.path}/fork`, { ...request, ...changesOf(side, Number(then)) });
      const to = side.lastTick.value;
      // The fork exists by now, so it is shown even if its run fails.
      if (then === "run" && to > tick) await send("POST", `matches/${fork.id}/step`, { to }).catch(notifyError);
      navigate(`#/matches/${fork.id}${queryString({ tick, unit: session.unit.value, panel: "fork", vs: side.id })}`);
    });
  };
  return (
    <form class="console fork" onSubmit={submit}>
      <div class="bar">
        {all.map((draft) => (
          <button
            key={draft.player}
            type="button"
            class="quiet clip"
            aria-pressed={draft === shown}
            onClick={() => setShown(draft)}
          >
            {draft.title}
            {draft.text.value !== draft.original && " •"}
          </button>
        ))}
        <span class="grow" />
        <button
          type="button"
          class="quiet"
          disabled={shown.text.value === shown.original}
          onClick={() => {
            shown.text.value = shown.original;
          }}
        >
          Revert
        </button>
      </div>
      <Editor
        key={shown.player}
        label={shown.title}
        text={shown.text.value}
        language={JSON_LANGUAGE}
        onChange={(text) => {
          shown.text.value = text;
        }}
      />
      <Fault error={error} />
      <div class="bar">
        <label class="inline">
          Then
          <select name="then">
            <option value="run">run as far as this match</option>
            <option value="0">wait at the fork</option>
            {all.slice(1).map(({ player }) => (
              <option key={player} value={player}>{`let me play as player ${player}`}</option>
            ))}
          </select>
        </label>
        <label class="inline grow">
          <input type="checkbox" name="inputs" defaultChecked /> Keep later inputs
        </label>
        <ForkButton busy={busy} />
      </div>
    </form>
  );
}

export function ForkPanel(): JSX.Element {
  const { sides, side } = useSession();
  const [a, b] = sides;
  const [isEditing, setEditing] = useState(false);
  const parent = side.value.match.value.parent_match_id;
  if (b && !isEditing)
    return (
      <>
        <p class="intro">
          <button type="button" onClick={() => setEditing(true)}>
            Fork match {side.value.id} again…
          </button>
        </p>
        <Comparison a={a} b={b} />
      </>
    );
  return (
    <>
      {parent && !b && (
        <p class="intro parent">
          <a href={`#/matches/${a.id}?tick=${a.match.value.fork_tick}&panel=fork&vs=${parent}`}>
            Compare with its parent, match {parent}
          </a>
        </p>
      )}
      <ForkForm />
    </>
  );
}
