// One decision, step by step: each condition with the values that it saw, and each write.
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Decision, Step } from "../api/types";
import { Parts, TurnedAway, Value } from "../ask/values";
import { count, words } from "../ui/format";
import { type Coverage, comparison, walk } from "./decisions";

function StepRow({ step }: { step: Step }): JSX.Element {
  const { kind, passed, reason, wrote } = step;
  const state = reason === "undone" ? "undone" : !passed ? "failed" : kind;
  // A comparison has shown the values of its two sides already.
  const isPlain = kind === "condition" && step.parts?.every(({ value }, i) => value === [step.value, step.bound][i]);
  return (
    <li class={`step is-${state}`} title={step.text}>
      {kind === "action" ? (
        <code>
          {passed
            ? step.command_id
              ? `issued command ${step.command_id}`
              : "waited"
            : `refused: ${words(reason ?? "")}`}
        </code>
      ) : (
        <code>{wrote ?? step.condition}</code>
      )}
      {kind === "condition" && comparison(step) && <span class="seen">{comparison(step)}</span>}
      {kind === "pick" && (
        <span class="seen">{reason ? words(reason.replace("undone", "later_undone")) : <Value {...step} />}</span>
      )}
      {!isPlain && <Parts parts={step.parts} whole={step.condition} />}
      <TurnedAway tests={step.turned_away} />
    </li>
  );
}

export function Trace({ decision }: { decision: Decision }): JSX.Element {
  const list = useRef<HTMLOListElement>(null);
  // The end of a walk is where it was settled.
  useEffect(() => list.current?.scrollTo(0, decision.action_node ? list.current.scrollHeight : 0), [decision.id]);
  return (
    <ol class="trace" aria-label="Trace" ref={list}>
      {[...walk(decision.visits)].map(({ visit, depth }, i) => (
        <li key={`${i}`} class={visit.succeeded ? "taken" : "failed"} style={{ marginLeft: Math.min(depth, 6) * 8 }}>
          <b>{visit.node}</b>
          <ol>
            {visit.steps.map((step) => (
              <StepRow key={step.step} step={step} />
            ))}
          </ol>
        </li>
      ))}
    </ol>
  );
}

export function CoverageList({ coverage }: { coverage: Coverage[] }): JSX.Element {
  return (
    <ol class="trace" aria-label="Coverage by node">
      {coverage
        .toSorted((a, b) => a.passed - b.passed || a.reached - b.reached)
        .map(({ node, reached, passed, stopped_by, stop_count }) => (
          <li key={node} class={passed ? "" : "failed"}>
            <b>{node}</b>{" "}
            <span class="dim">{reached ? `passed ${count(passed)} of ${count(reached)}` : "never reached"}</span>
            {stopped_by && (
              <div class="step is-failed">
                <code>{stopped_by}</code>
                <span class="seen">{count(stop_count)}×</span>
              </div>
            )}
          </li>
        ))}
    </ol>
  );
}
