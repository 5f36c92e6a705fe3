// The stage: a scenario is drawn by mouse, tried as it is drawn, and downloaded for `debrief test`.
import type { JSX } from "preact";
import { useEffect, useMemo } from "preact/hooks";
import { address, navigate } from "../address";
import { get, queryString } from "../api/client";
import type { Rules } from "../api/types";
import { Badge } from "../map/badge";
import { MapCanvas } from "../map/canvas";
import { ModeMenu, Offers } from "../play/offers";
import { playScenario, saveScenario } from "../scenario/scenario";
import { Brand, Pages } from "../ui/brand";
import { useAction, useKeys } from "../ui/hooks";
import { useLoad } from "../ui/load";
import { Fault } from "../ui/notices";
import { NumberField } from "../ui/number";
import { SELECT, StageBoard, type Tool } from "./board";
import { blank, edit, past, script, sizeOf, undo } from "./script";
import { Sheet } from "./sheet";

function Palette({ board }: { board: StageBoard }): JSX.Element {
  const player = board.player.value;
  const buttonOf = (tool: Tool): JSX.Element => (
    <button
      key={tool.name}
      type="button"
      class={tool.type && "quiet"}
      title={tool.about}
      aria-pressed={tool === board.tool.value}
      onClick={() => board.take(tool)}
    >
      {tool.type && <Badge looks={board.looks()} type={tool.type} player={board.ownerOf(tool.type)} size={16} />}
      {tool.name}
    </button>
  );
  return (
    <div class="bar palette" role="toolbar" aria-label="Tools">
      {board.tools.filter(({ type }) => !type).map(buttonOf)}
      <select
        aria-label="Owner"
        title="Who owns the next unit"
        value={player}
        onChange={({ currentTarget }) => {
          board.player.value = Number(currentTarget.value);
          currentTarget.blur();
        }}
      >
        {[1, 2, 0].map((id) => (
          <option key={id} value={id}>
            {id ? `player ${id}` : "neutral"}
          </option>
        ))}
      </select>
      {board.tools.filter(({ type }) => type).map(buttonOf)}
    </div>
  );
}

function Boards({ board }: { board: StageBoard }): JSX.Element {
  const { hand, camera, selection, tick } = board;
  useKeys(({ key }) => {
    if (key === "Delete" || key === "Backspace") board.remove(selection.value);
    else if (key === "Escape") hand.disarm() || board.take(SELECT);
    else if (key === "f") camera.fit();
    else return false;
    return true;
  });
  return (
    <div class="stage">
      <Palette board={board} />
      <section class="map">
        <MapCanvas
          label="Stage"
          pointer={board.pointer}
          isAiming={board.tool.value !== SELECT || hand.armed.value !== null}
          plan={board.plan}
        />
      </section>
      <div class="orders" role="toolbar" aria-label="Orders">
        <div class="addressing">
          <NumberField
            label="At tick"
            value={tick.value}
            low={1}
            high={script.value.ticks}
            onChange={(value) => {
              tick.value = value;
            }}
          />
          <ModeMenu hand={hand} />
        </div>
        <Offers hand={hand} rules={board.rules} types={[...new Set(board.addressed.value.map(({ type }) => type))]} />
      </div>
    </div>
  );
}

export function StagePage(): JSX.Element {
  const staged = script.value;
  const name = staged.setup.rules;
  const rules = useLoad(() => get<Rules>(`rules/${encodeURIComponent(name)}`, { resolved: true }), [name]);
  const { width, height } = sizeOf(staged);
  const board = useMemo(
    () => rules.value && new StageBoard(rules.value, { width, height }),
    [rules.value, width, height],
  );
  const { busy, error, run } = useAction();
  const open = (place: { tick: number; unit?: number | null }): void =>
    run(async () => {
      const here = address.peek();
      const id = await playScenario(staged.about.slice(0, 40) || "staged", staged);
      if (address.peek() === here) navigate(`#/matches/${id}${queryString(place)}`);
    });
  useEffect(() => {
    document.title = "Stage · Debrief";
    const listen = ({ key, ctrlKey, metaKey, target }: KeyboardEvent): void => {
      if (key === "z" && (ctrlKey || metaKey) && !(target as Element).closest("input, .editor")) undo();
    };
    addEventListener("keydown", listen);
    return () => removeEventListener("keydown", listen);
  }, []);
  return (
    <>
      <header class="top">
        <Brand />
        <Pages />
        <button type="button" class="quiet" title="Ctrl+Z" disabled={!past.value.length} onClick={undo}>
          Undo
        </button>
        <button type="button" class="quiet" onClick={() => edit(blank(rules.error ? undefined : name))}>
          Clear
        </button>
        <button
          type="button"
          title="Record it as a match, and open that"
          disabled={busy}
          onClick={() => open({ tick: 0 })}
        >
          Run
        </button>
        <button
          type="button"
          class="primary"
          title={staged.expect.length ? "A file for debrief test" : "Expect something first"}
          disabled={!staged.expect.length}
          onClick={() => saveScenario("scenario.json", staged)}
        >
          Download
        </button>
      </header>
      <Fault error={rules.error ?? error} />
      {board && (
        <main class="workspace">
          <Boards board={board} />
          <aside class="sheet-side">
            <div class="panel">
              <Sheet board={board} onOpen={open} />
            </div>
          </aside>
        </main>
      )}
    </>
  );
}
