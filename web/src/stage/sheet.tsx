// Beside the stage: its setup, its orders, and what is expected. The expectations are tried after every edit.
import type { JSX } from "preact";
import { getDocuments, send } from "../api/client";
import type { Verdict } from "../api/types";
import { QuestionForm } from "../ask/form";
import { askerText, type Question } from "../ask/questions";
import { Badge } from "../map/badge";
import { count, words } from "../ui/format";
import { IconButton } from "../ui/icon";
import { kept } from "../ui/kept";
import { useLoad } from "../ui/load";
import { Fault, Warnings } from "../ui/notices";
import { NumberField } from "../ui/number";
import { Prose } from "../ui/prose";
import { Section } from "../ui/section";
import type { StageBoard } from "./board";
import { blank, EXPECTATIONS, edit, type Order, resize, type Script, script, sizeOf, subjectOf } from "./script";

const MOST_SIDE = 256;
const MOST_TICKS = 30_000;

const draft = kept<Question>("expectation", { if: "" });
const kind = kept<(typeof EXPECTATIONS)[number]>("expectation's kind", "eventually");

/** A scenario must expect something, though only its setup and orders are in doubt. */
const test = (staged: Script, signal?: AbortSignal): Promise<Verdict> =>
  send("POST", "test", { ...staged, expect: staged.expect.length ? staged.expect : [{ finally: "true" }] }, signal);

function Setup({ board }: { board: StageBoard }): JSX.Element {
  const { about, setup, ticks } = script.value;
  const size = sizeOf(script.value);
  const [rules = [], bots = []] = useLoad(() => Promise.all(["rules", "bots"].map(getDocuments)), []).value ?? [];
  const seat = (i: number, change: (typeof setup.players)[number]): void =>
    edit({}, { players: setup.players.with(i, { ...setup.players[i], ...change }) });
  const bankOf = (amount: number) =>
    amount ? Object.fromEntries((board.rules.resources ?? []).map((name) => [name, amount])) : undefined;
  return (
    <Section title="Setup">
      <div class="settings">
        <input
          class="grow"
          aria-label="About"
          placeholder="What it shows"
          defaultValue={about}
          key={about}
          onChange={({ currentTarget }) => edit({ about: currentTarget.value })}
        />
        <select
          aria-label="Rules"
          title="Other rules begin a new stage"
          value={setup.rules}
          onChange={({ currentTarget }) => edit(blank(currentTarget.value))}
        >
          {rules.map(({ name }) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      </div>
      <div class="settings">
        <NumberField
          label="Width"
          value={size.width}
          low={4}
          high={MOST_SIDE}
          onChange={(width) => resize({ ...size, width })}
        />
        <NumberField
          label="Height"
          value={size.height}
          low={4}
          high={MOST_SIDE}
          onChange={(height) => resize({ ...size, height })}
        />
        <NumberField label="Ticks" value={ticks} low={1} high={MOST_TICKS} onChange={(ticks) => edit({ ticks })} />
      </div>
      {setup.players.map(({ bot = "", bank = {} }, i) => (
        <div class="settings" key={`${i}`}>
          <label class="inline">
            <Badge player={i + 1} size={12} /> Player {i + 1}
            <select value={bot} onChange={({ currentTarget }) => seat(i, { bot: currentTarget.value || undefined })}>
              <option value="">no bot</option>
              {bots
                .filter(
                  (entry) =>
                    !entry.rules ||
                    [setup.rules, rules.find(({ name }) => name === setup.rules)?.extends].includes(entry.rules),
                )
                .map(({ name }) => (
                  <option key={name}>{name}</option>
                ))}
            </select>
          </label>
          <NumberField
            label="Bank"
            value={Object.values(bank)[0] ?? 0}
            low={0}
            high={1e6}
            onChange={(amount) => seat(i, { bank: bankOf(amount) })}
          />
        </div>
      ))}
    </Section>
  );
}

function orderText({ action, type, amount, target, x, y, units, mode, formation }: Order): string {
  const aim = [words(action), amount, type, target && `unit ${target}`, x !== undefined && `(${x}, ${y})`];
  const what = [aim.filter(Boolean).join(" "), formation, mode !== "replace" && mode].filter(Boolean);
  return `${units.length > 1 ? "units" : "unit"} ${units.join(", ")}: ${what.join(", ")}`;
}

interface Props {
  board: StageBoard;
  /** Records a run, and opens it there. */
  onOpen: (place: { tick: number; unit: number | null }) => void;
}

export function Sheet({ board, onOpen }: Props): JSX.Element {
  const staged = script.value;
  const { inputs, expect, setup } = staged;
  const { value: verdict, error } = useLoad((signal) => test(staged, signal), [staged]);
  const add = async (question: Question): Promise<void> => {
    const expectation = { [kind.value]: question };
    await test({ ...staged, inputs: [], ticks: 0, expect: [expectation] });
    edit({ expect: [...script.peek().expect, expectation] });
  };
  const failureOf = (list: "input" | "expectation", at: number): JSX.Element | undefined => {
    const failure = verdict?.failures.find((some) => some[list] && some.index === at);
    return (
      failure && (
        <p class="note">
          <button type="button" class="link" onClick={() => onOpen({ tick: failure.tick, unit: failure.unit_id })}>
            Fails at tick {count(failure.tick)}
          </button>
          : <Prose text={failure.text} />
        </p>
      )
    );
  };
  return (
    <>
      <Setup board={board} />
      <Fault error={error} />
      <Warnings warnings={verdict?.warnings} />
      <Section title="Orders" aside={!inputs.length && <span class="dim">Select units, then right click</span>}>
        {inputs.map((order, i) => (
          <article class="card" key={`${i}`}>
            <header>
              <span class="dim">{i + 1}</span>
              <span class="grow">{orderText(order)}</span>
              <span class="when">tick {count(order.tick)}</span>
              <IconButton
                icon="close"
                label={`Remove order ${i + 1}`}
                onClick={() => edit({ inputs: inputs.toSpliced(i, 1) })}
              />
            </header>
            {failureOf("input", i)}
          </article>
        ))}
      </Section>
      <Section title="Expectations">
        {expect.map(subjectOf).map(([how, question], i) => (
          <article class="card" key={`${i}`} aria-label={`Expectation ${i + 1}`}>
            <header>
              <span class="grow">
                <b>{how}</b> <code>{question.if}</code>{" "}
                <span class="dim">
                  {askerText(question, how === "eventually" || how === "never" ? "any" : "every")}
                </span>
              </span>
              {verdict &&
                (failureOf("expectation", i) ? (
                  <span class="status failed">fails</span>
                ) : (
                  <span class="status running">holds</span>
                ))}
              <IconButton
                icon="close"
                label={`Remove expectation ${i + 1}`}
                onClick={() => edit({ expect: expect.toSpliced(i, 1) })}
              />
            </header>
            {failureOf("expectation", i)}
          </article>
        ))}
      </Section>
      <QuestionForm
        draft={draft}
        rules={board.rules}
        players={setup.players.length}
        unit={board.selection.value[0] ?? null}
        verb="Expect"
        onSubmit={add}
      >
        <select
          aria-label="When"
          value={kind.value}
          onChange={({ currentTarget }) => {
            kind.value = currentTarget.value as typeof kind.value;
          }}
        >
          {EXPECTATIONS.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      </QuestionForm>
    </>
  );
}
