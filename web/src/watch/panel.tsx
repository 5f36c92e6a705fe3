// Watches: the value of each at the playhead, and what can be done with one that is a condition.
import type { JSX } from "preact";
import { Problem, refusal, unless } from "../api/client";
import type { Evaluation } from "../api/types";
import { QuestionForm } from "../ask/form";
import { askerText, find, type Question, questionText, valueAt } from "../ask/questions";
import { Parts, Value } from "../ask/values";
import { useSession } from "../match/session";
import { AtTick, useAtTick } from "../panels/tick";
import { ShrinkButton } from "../scenario/shrink";
import { useAction } from "../ui/hooks";
import { IconButton } from "../ui/icon";
import { kept } from "../ui/kept";
import { Fault, notify, Warnings } from "../ui/notices";
import { Section } from "../ui/section";

const draft = kept<Question>("watch", { if: "" });

function ConditionButtons({ watch }: { watch: Question }): JSX.Element {
  const session = useSession();
  const { breakpoint } = session.commander;
  const side = session.side.value;
  const { busy, error, run } = useAction();
  const jump = (direction: number): void =>
    run(async () => {
      const found = await find(side, watch, { all: true });
      const beyond = found.filter(({ tick }) => (tick - session.tick.peek()) * direction > 0);
      const next = beyond.at(direction > 0 ? 0 : -1);
      if (next) session.go({ match: side.id, tick: next.tick, ...(next.unit_id && { unit: next.unit_id }) });
      else
        notify(
          found.length ? `It begins to hold at no ${direction > 0 ? "later" : "earlier"} tick.` : "It never holds.",
        );
    });
  const stop = breakpoint.of(side);
  const stops = stop !== undefined && questionText(stop) === questionText(watch);
  return (
    <>
      <footer class="leads">
        <button type="button" title="Go to where it last began to hold" disabled={busy} onClick={() => jump(-1)}>
          Previous
        </button>
        <button type="button" title="Go to where it next begins to hold" disabled={busy} onClick={() => jump(1)}>
          Next
        </button>
        {!side.isOver.value && (
          <button
            type="button"
            title="Run the match, and stop it when this holds"
            aria-pressed={stops}
            onClick={() => (stops ? breakpoint.clear() : breakpoint.set(watch))}
          >
            Run until
          </button>
        )}
        <ShrinkButton when={{ ...watch }} />
      </footer>
      <Fault error={error} />
    </>
  );
}

function Card({ watch, answer }: { watch: Question; answer?: Evaluation | Problem }): JSX.Element {
  const { watches, commander, side } = useSession();
  const value = answer instanceof Problem ? undefined : answer;
  const remove = (): void => {
    watches.value = watches.value.filter((other) => other !== watch);
    if (commander.breakpoint.of(side.value) === watch) commander.breakpoint.clear();
  };
  // A unit that is not alive at this tick does not say of what type the expression is.
  const isAbsent = answer instanceof Problem && answer.status === 404;
  return (
    <article class="card watch" aria-label={watch.if}>
      <header>
        <code class="grow">{watch.if}</code>
        <button
          type="button"
          class="quiet"
          title="Write another like it"
          onClick={() => {
            draft.value = watch;
          }}
        >
          Reuse
        </button>
        <IconButton icon="close" label="Remove" onClick={remove} />
      </header>
      <div class="standing">
        <span>{askerText(watch)}</span>
        <b class={`grow value ${value?.value === true ? "is-true" : ""}`}>
          {value ? <Value type={value.type} value={value.value} /> : isAbsent && "not alive"}
        </b>
      </div>
      <Parts parts={value?.parts} whole={watch.if} />
      <Warnings warnings={value?.warnings} />
      {answer instanceof Problem && !isAbsent && <Fault error={answer} />}
      {(watch.for || isAbsent || value?.type === "truth") && <ConditionButtons watch={watch} />}
    </article>
  );
}

export function WatchPanel(): JSX.Element {
  const session = useSession();
  const [side, watches] = [session.side.value, session.watches.value];
  const load = async (tick: number) => {
    const answers = watches.map(async (watch) => [watch, await valueAt(side, watch, tick).catch(refusal)] as const);
    return { tick, answers: new Map(await Promise.all(answers)) };
  };
  const { value, error } = useAtTick(load, [], [watches]);
  const add = async (watch: Question): Promise<void> => {
    const tick = session.tick.peek();
    await (watch.lasting ? find(side, watch, { from: tick, to: tick }) : valueAt(side, watch, tick).catch(unless(404)));
    const others = session.watches.peek().filter((other) => questionText(other) !== questionText(watch));
    session.watches.value = [...others, watch];
  };
  const { rules, players } = side.setup;
  return (
    <>
      <QuestionForm
        draft={draft}
        rules={rules}
        bots={players.flatMap(({ bot }) => bot ?? [])}
        players={players.length}
        unit={session.unit.value}
        verb="Watch"
        onSubmit={add}
      />
      <Fault error={error} />
      {watches.length ? (
        <Section title="Watches" aside={value && <AtTick tick={value.tick} />}>
          {watches.map((watch) => (
            <Card key={questionText(watch)} watch={watch} answer={value?.answers.get(watch)} />
          ))}
        </Section>
      ) : (
        <p class="dim intro">
          A watch is an expression of rules and bots. Its value shows here, and its history on the timeline.
        </p>
      )}
    </>
  );
}
