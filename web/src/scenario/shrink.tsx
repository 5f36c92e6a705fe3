// "Shrink to a test": from a condition that came true to a small scenario that fails for it.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { send } from "../api/client";
import type { Condition, Shrunk } from "../api/types";
import { useSession } from "../match/session";
import { Dialog } from "../ui/dialog";
import { count, plural } from "../ui/format";
import { useAction } from "../ui/hooks";
import { pretty } from "../ui/json";
import { useLoad } from "../ui/load";
import { Fault, Warnings } from "../ui/notices";
import { Prose } from "../ui/prose";
import { playScenario, type Scenario, saveScenario } from "./scenario";

function Result({ shrunk }: { shrunk: Shrunk }): JSX.Element {
  const session = useSession();
  const { busy, error, run } = useAction();
  const { units, inputs, ticks, from, unit_id: unit, cures, warnings } = shrunk;
  const scenario = shrunk.scenario as unknown as Scenario & { about: string; expect: unknown };
  const match = session.side.value.id;
  const file = `match-${match}-from-${from}.json`;
  const play = (): void =>
    run(async () => {
      const id = await playScenario(`shrunk from match ${match}`, scenario, from);
      session.go({ match: id, tick: from, unit, panel: "unit" });
    });
  return (
    <>
      <p class="summary">
        <b>{`${plural(units, "unit")}, ${plural(inputs, "input")} and ${plural(ticks, "tick")}, from tick ${count(from)}.`}</b>{" "}
        <Prose text={scenario.about} />
      </p>
      <pre>{`"expect": ${pretty(scenario.expect)}`}</pre>
      {cures.map((cure) => (
        <p key={cure} class="note">
          It would not fail if this held: <Prose text={cure} />
        </p>
      ))}
      <Warnings warnings={warnings} />
      <p class="dim">
        <code>debrief test {file}</code> plays it. Add <code>--rules</code> or <code>--bots</code> to try a cure.
      </p>
      <Fault error={error} />
      <footer>
        <button type="button" disabled={busy} onClick={play}>
          Play it
        </button>
        <button type="button" class="primary" onClick={() => saveScenario(file, scenario)}>
          Download
        </button>
      </footer>
    </>
  );
}

/** Closing it ends the work. */
function ShrinkDialog({ when, onClose }: { when: Condition; onClose: () => void }): JSX.Element {
  const { path } = useSession().side.value;
  const { value, error } = useLoad((signal) => send<Shrunk>("POST", `${path}/shrink`, { when }, signal), [path]);
  return (
    <Dialog title="Shrink to a test" onClose={onClose}>
      {value ? <Result shrunk={value} /> : <Fault error={error} />}
      {!value && !error && <p class="dim">Taking away units and inputs, for as long as it still happens…</p>}
    </Dialog>
  );
}

export function ShrinkButton({ when }: { when: Condition }): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button
        type="button"
        title="Cut the match down to a small scenario that fails for this"
        onClick={() => setOpen(true)}
      >
        Shrink to a test
      </button>
      {isOpen && <ShrinkDialog when={when} onClose={() => setOpen(false)} />}
    </>
  );
}
