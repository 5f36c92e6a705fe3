// "Fork here": edit the rules or a bot, play on from this tick, and compare.
import type { Signal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { get, getDocuments, send } from "../api/client";
import type { Bot, Match } from "../api/types";
import { Jump } from "../match/links";
import { useSession } from "../match/session";
import type { Side } from "../match/side";
import { Draft, DraftEditor, Mistake, postDrafts, RevertButton } from "../ui/draft";
import { count, seatName } from "../ui/format";
import { useAction } from "../ui/hooks";
import { pretty } from "../ui/json";
import { amend, kept } from "../ui/kept";
import { useLoad } from "../ui/load";
import { Fault, notifyError } from "../ui/notices";
import { Comparison } from "./comparison";

/** `shown` is a player, or 0 for the rules. `then` is "run", or the player to take over, or "0" for none. */
const FIRST_SETTINGS = { shown: 0, then: "run", keepsInputs: true };

/** The rules, and then each player's bot, if it has one. */
type Drafts = [Draft, ...(Draft | undefined)[]];

function draftsOf({ match, setup }: Side): Drafts {
  const { uid, players } = match.peek();
  const bots = players.map((seat, i) => {
    const bot = setup.players[i]?.bot;
    return bot && new Draft(`${uid} ${seat.id}`, `Bot ${seat.id}: ${seatName(seat)}`, bot);
  });
  return [new Draft(uid, "Rules", setup.rules), ...bots];
}

/** What was said of the request that made a fork. */
const warningsOf = ({ uid }: Match): Signal<string[]> => kept(`warnings ${uid}`, []);

/** The service cannot know that keys were moved on purpose. */
function warnOfOrder({ title, text, original }: Draft): string[] {
  const [was, is] = [original, text].map((json): Bot | null => JSON.parse(json));
  const ordered = (bot?: Bot | null): string =>
    Object.keys(bot?.graphs ?? {})
      .filter((name) => is?.order?.includes(name) && was?.graphs?.[name] && is.graphs?.[name])
      .join();
  const isInVain = ordered(was) !== ordered(is) && String(was?.order) === String(is?.order);
  return isInVain ? [`${title}: its graphs run as "order" lists them, however their keys are moved`] : [];
}

/** `human` is the player whose bot gives way to the user, or 0. */
async function postFork(side: Side, request: object, drafts: Drafts, human: number): Promise<Match> {
  const edited = drafts.map((draft, player) => (draft?.isEdited && (!player || player !== human) ? draft : undefined));
  const [rules, ...bots] = edited;
  const players = bots.map((bot, i) => (i + 1 === human ? "{}" : bot ? `{"bot": ${bot.text}}` : "null"));
  const body = `${JSON.stringify(request).slice(0, -1)}, "players": [${players}]${rules ? `, "replace_rules": ${rules.text}` : ""}}`;
  const fork = await postDrafts<Match>(
    `${side.path}/fork`,
    body,
    edited.flatMap((draft) => draft ?? []),
  );
  warningsOf(fork).value = [
    ...(fork.warnings ?? []).map(({ pointer, detail }) => (pointer ? `${pointer}: ${detail}` : detail)),
    ...bots.flatMap((bot) => (bot ? warnOfOrder(bot) : [])),
  ];
  return fork;
}

/** Puts a whole document of the library in the draft's place. */
function Replacer({ kind, draft }: { kind: "rules" | "bots"; draft: Draft }): JSX.Element {
  const entries = useLoad(() => getDocuments(kind), [kind]).value;
  const choose = ({ currentTarget }: JSX.TargetedEvent<HTMLSelectElement>): void => {
    const path = `${kind}/${encodeURIComponent(currentTarget.value)}`;
    currentTarget.value = "";
    get(path, { resolved: true }).then((document) => draft.write(pretty(document)), notifyError);
  };
  return (
    <select aria-label="Replace with" value="" onChange={choose}>
      <option value="" disabled>
        Replace with…
      </option>
      {entries?.map(({ name, about }) => (
        <option key={name} title={about ?? undefined}>
          {name}
        </option>
      ))}
    </select>
  );
}

function ForkButton({ busy, onClick }: { busy: boolean; onClick: () => void }): JSX.Element {
  const tick = useSession().tick.value;
  return (
    <button type="button" class="primary" title="Ctrl+Enter" disabled={busy} onClick={onClick}>
      {busy ? "Simulating…" : `Fork at tick ${count(tick)}`}
    </button>
  );
}

function ForkForm(): JSX.Element {
  const session = useSession();
  const side = session.side.value;
  const drafts = useMemo(() => draftsOf(side), [side]);
  const settings = kept(`fork ${side.match.peek().uid}`, FIRST_SETTINGS);
  const { shown, then, keepsInputs } = settings.value;
  const draft = drafts[shown] ?? drafts[0];
  const { busy, error, run } = useAction();
  useLayoutEffect(() => {
    if (error instanceof Mistake) amend(settings, { shown: drafts.indexOf(error.draft) });
  }, [error]);
  const submit = (): void =>
    run(async () => {
      const [tick, human, to] = [session.tick.value, Number(then) || 0, side.lastTick.value];
      const request = { tick, name: `fork of ${side.id} at ${tick}`, inputs: keepsInputs ? "keep" : "drop" };
      const fork = await postFork(side, request, drafts, human);
      // The fork exists by now, so it is shown even if its run fails.
      if (then === "run" && to > tick) await send("POST", `matches/${fork.id}/step`, { to }).catch(notifyError);
      const fog = fork.fog && human ? human : session.fog.value || null;
      session.go({ match: fork.id, tick, fog, vs: side.id });
    });
  return (
    <div class="console fork">
      <div class="bar">
        {drafts.map(
          (other, player) =>
            other && (
              <button
                key={other.title}
                type="button"
                class="quiet clip"
                aria-pressed={other === draft}
                onClick={() => amend(settings, { shown: player })}
              >
                {other.title}
                {other.isEdited && " •"}
              </button>
            ),
        )}
        <span class="grow" />
        <Replacer kind={shown ? "bots" : "rules"} draft={draft} />
        <RevertButton draft={draft} />
      </div>
      {side.span.value.setup !== side.setup && (
        <p class="dim intro parent">
          Other rules or bots played this tick. A fork starts from these, the match's latest.
        </p>
      )}
      <DraftEditor draft={draft} error={error} onRun={submit} />
      <Fault error={error} />
      <div class="bar">
        <label class="inline">
          Then
          <select value={then} onChange={({ currentTarget }) => amend(settings, { then: currentTarget.value })}>
            <option value="run">run as far as this match</option>
            <option value="0">wait at the fork</option>
            {drafts.map(
              (bot, player) =>
                bot &&
                player > 0 && <option key={bot.title} value={player}>{`let me play as player ${player}`}</option>,
            )}
          </select>
        </label>
        <label class="inline grow">
          <input
            type="checkbox"
            checked={keepsInputs}
            onChange={() => amend(settings, { keepsInputs: !keepsInputs })}
          />{" "}
          Keep later inputs
        </label>
        <ForkButton busy={busy} onClick={submit} />
      </div>
    </div>
  );
}

export function ForkPanel(): JSX.Element {
  const { sides, side } = useSession();
  const [a, b] = sides;
  const [isEditing, setEditing] = useState(false);
  const match = side.value.match.value;
  const parent = match.parent_match_id;
  return (
    <>
      {warningsOf(match).value.map((text) => (
        <p key={text} class="fault warning" role="note">
          {text}
        </p>
      ))}
      {b && (
        <p class="intro parent">
          <button type="button" onClick={() => setEditing(!isEditing)}>
            {isEditing ? "Back to the comparison" : `Fork match ${match.id} again…`}
          </button>
        </p>
      )}
      {parent && !b && (
        <p class="intro parent">
          <Jump to={{ tick: match.fork_tick ?? 0, vs: parent }}>Compare with its parent, match {parent}</Jump>
        </p>
      )}
      {b && !isEditing ? <Comparison a={a} b={b} /> : <ForkForm />}
    </>
  );
}
