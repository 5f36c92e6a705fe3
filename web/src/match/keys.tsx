// The keyboard, declared once for both the handler and the help.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Dialog } from "../ui/dialog";
import { useKeys } from "../ui/hooks";
import { PANELS, type Session, useSession } from "./session";

interface Binding {
  keys: string[];
  shown: string;
  about: string;
  /** `index` is the key's place in `keys`. Absent for keys that another view handles. */
  run?: (session: Session, index: number, shift: boolean) => void;
}

const sign = (index: number): number => (index ? 1 : -1);

function cycleUnit({ side, unit, selection, camera }: Session, by: number): void {
  const owned = [...(side.value.seen.value.scene.value?.units.values() ?? [])]
    .filter((other) => other.hp)
    .sort((a, b) => a.id - b.id);
  const at = owned.findIndex((other) => other.id === unit.value);
  const next = owned.at(at < 0 ? Math.min(by, 0) : (at + by) % owned.length);
  if (!next) return;
  selection.value = [next.id];
  camera.reveal(next);
}

// biome-ignore format: a table
const BINDINGS: Binding[] = [
  { keys: [" "], shown: "Space", about: "Play or pause; with Shift, backwards", run: ({ playback, commander }, _, shift) => commander.togglePlay(playback.direction.value || (shift ? -1 : 1)) },
  { keys: ["ArrowLeft", "ArrowRight"], shown: "← →", about: "One tick; with Shift, one second", run: ({ playback, side }, i, shift) => playback.step(sign(i) * (shift ? side.value.ticksPerSecond : 1)) },
  { keys: ["Home", "End"], shown: "Home End", about: "First or last tick", run: (session, i) => session.seek(i ? Infinity : 0) },
  { keys: ["-", "+", "="], shown: "- +", about: "Slower or faster", run: ({ playback }, i) => playback.changeSpeed(sign(i)) },
  { keys: [], shown: ", .", about: "Previous or next mark" },
  { keys: [], shown: "[ ]", about: "Previous or next decision, in the Bot panel" },
  { keys: ["l"], shown: "L", about: "Follow the live match", run: (session) => session.seek("live") },
  { keys: ["r"], shown: "R", about: "Run or hold the match itself", run: ({ commander }) => commander.toggleClock() },
  { keys: PANELS.map((_, i) => String(i + 1)), shown: `1 … ${PANELS.length}`, about: "Panels", run: ({ panel }, i) => { panel.value = PANELS[i] ?? "unit"; } },
  { keys: ["N", "n"], shown: "N", about: "Next unit; with Shift, the previous", run: (session, i) => cycleUnit(session, sign(i)) },
  { keys: ["c"], shown: "C", about: "Keep the unit in the centre", run: ({ camera }) => { camera.tracking.value = !camera.tracking.value; } },
  { keys: ["ArrowDown", "ArrowUp"], shown: "↓ ↑", about: "Zoom the map", run: ({ camera }, i) => camera.zoom(1.3 ** sign(i)) },
  { keys: ["f"], shown: "F", about: "Fit the map", run: ({ camera }) => camera.fit() },
  { keys: ["v"], shown: "V", about: "See as the next player", run: ({ fog, side }) => { fog.value = (fog.value + 1) % (side.value.match.value.players.length + 1); } },
  { keys: ["Escape"], shown: "Esc", about: "Drop the order being aimed, or the selection", run: ({ commander, selection }) => { if (!commander.hand.disarm()) selection.value = []; } },
];

const MOUSE = [
  ["Click, drag", "Select; with Shift, add"],
  ["Right click", "Order; Shift queues, Ctrl interrupts"],
  ["Right or middle drag", "Pan the map"],
  ["Wheel", "Zoom the map, the timeline or the graph"],
];

/** Letters that no order may take as its key. */
export const RESERVED_KEYS = BINDINGS.flatMap((binding) => binding.keys);

export function Keys(): JSX.Element {
  const session = useSession();
  const [isOpen, setOpen] = useState(false);
  useKeys(({ key, shiftKey }) => {
    if (key === "?") setOpen(true);
    const binding = BINDINGS.find(({ keys }) => keys.includes(key));
    binding?.run?.(session, binding.keys.indexOf(key), shiftKey);
    return binding !== undefined;
  });
  return (
    <>
      <button type="button" class="quiet" onClick={() => setOpen(true)}>
        Keys <kbd>?</kbd>
      </button>
      {isOpen && (
        <Dialog title="Keys and mouse" onClose={() => setOpen(false)}>
          <dl class="keys">
            {[...BINDINGS.map(({ shown, about }) => [shown, about]), ...MOUSE].map(([shown, about]) => (
              <div key={shown}>
                <dt>{shown}</dt>
                <dd>{about}</dd>
              </div>
            ))}
          </dl>
        </Dialog>
      )}
    </>
  );
}
