// The fields in which a question is written.
import type { Signal } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";
import type { Bot, Rules } from "../api/types";
import { Editor } from "../ui/editor";
import { useAction } from "../ui/hooks";
import { amend } from "../ui/kept";
import { Fault } from "../ui/notices";
import { useExpressionLanguage } from "./completion";
import type { Question } from "./questions";

interface Props {
  draft: Signal<Question>;
  rules: Rules;
  bots?: Bot[];
  players: number;
  /** The unit that is selected. */
  unit: number | null;
  /** The name of the button. */
  verb: string;
  /** If it fails, the draft stays. */
  onSubmit: (question: Question) => Promise<void>;
  /** Stands before the expression. */
  children?: ComponentChildren;
}

export function QuestionForm({ draft, rules, bots = [], players, unit, verb, onSubmit, children }: Props): JSX.Element {
  const language = useExpressionLanguage(rules, bots);
  const { busy, error, run } = useAction();
  const question = draft.value;
  const submit = (): void =>
    run(async () => {
      const sent = draft.peek();
      if (!sent.if.trim()) return;
      await onSubmit({ ...sent, if: sent.if.trim() });
      if (draft.peek().if === sent.if) amend(draft, { if: "", lasting: undefined });
    });
  const askers = new Map<string, Partial<Question>>([
    ["the player", {}],
    ...[unit, question.unit].flatMap((id) => (id ? [[`unit ${id}`, { unit: id }] as const] : [])),
    ...[...Object.keys(rules.units ?? {}), question.for].flatMap((type) =>
      type ? [[`each ${type}`, { for: type }] as const] : [],
    ),
  ]);
  const asker = question.for ? `each ${question.for}` : question.unit ? `unit ${question.unit}` : "the player";
  const isOfUnits = asker !== "the player";
  return (
    <div class="question">
      <div>
        {children}
        <Editor
          label="Expression"
          hint="An expression, such as count(unit) > 5"
          text={question.if}
          language={language}
          onChange={(text) => amend(draft, { if: text })}
          onRun={submit}
        />
      </div>
      <div>
        <select
          aria-label="Asked of"
          title="Whom it is asked of"
          value={asker}
          onChange={({ currentTarget }) =>
            amend(draft, { for: undefined, unit: undefined, ...askers.get(currentTarget.value) })
          }
        >
          {[...askers.keys()].map((title) => (
            <option key={title}>{title}</option>
          ))}
        </select>
        <select
          aria-label="Player"
          value={question.player ?? (isOfUnits ? 0 : 1)}
          onChange={({ currentTarget }) => amend(draft, { player: Number(currentTarget.value) || undefined })}
        >
          {isOfUnits && <option value={0}>any player</option>}
          {Array.from({ length: players }, (_, i) => (
            <option key={`${i}`} value={i + 1}>{`player ${i + 1}`}</option>
          ))}
        </select>
        <input
          type="number"
          aria-label="Lasting"
          title="It counts only once it has held for so many ticks in a row"
          placeholder="lasting"
          min={1}
          value={question.lasting ?? ""}
          onInput={({ currentTarget }) => amend(draft, { lasting: currentTarget.valueAsNumber || undefined })}
        />
        <span class="grow" />
        <button type="button" class="primary" title="Enter" disabled={busy} onClick={submit}>
          {verb}
        </button>
      </div>
      <Fault error={error} />
    </div>
  );
}
