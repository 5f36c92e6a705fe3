// The buttons that move the playhead, and those that work a live match's clock.
import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { wholeNumber } from "../address";
import { SPEEDS } from "../match/playback";
import { useSession } from "../match/session";
import { clockTime, count } from "../ui/format";
import { IconButton } from "../ui/icon";
import { notify } from "../ui/notices";
import type { Axis } from "./axis";
import { MARK_KINDS } from "./marks";

function Position(): JSX.Element {
  const session = useSession();
  const { playback, side } = session;
  const field = useRef<HTMLInputElement>(null);
  /** What the field holds while it has the keyboard. */
  const [typed, setTyped] = useState<string>();
  const tick = playback.tick.value;
  const hold = (): void => setTyped(field.current?.value);
  const submit = (event: Event): void => {
    event.preventDefault();
    const text = field.current?.value ?? "";
    const wanted = wholeNumber(text.replace(/[\s,]/g, ""));
    field.current?.blur();
    if (wanted === null) notify(`“${text}” is not a tick.`);
    else session.seek(wanted);
  };
  return (
    <form class="position" onSubmit={submit}>
      <input
        aria-label="Tick"
        inputMode="numeric"
        ref={field}
        value={typed ?? tick}
        onInput={hold}
        onFocus={hold}
        onBlur={() => setTyped(undefined)}
      />
      <span class="dim">/ {count(playback.lastTick.value)}</span>
      <span>{clockTime(tick / side.value.ticksPerSecond)}</span>
    </form>
  );
}

function Speed(props: { label: string; speed: number; onChange: (speed: number) => void }): JSX.Element {
  const change = ({ currentTarget }: JSX.TargetedEvent<HTMLSelectElement>): void => {
    props.onChange(Number(currentTarget.value));
    currentTarget.blur();
  };
  return (
    <select aria-label={props.label} title={props.label} value={props.speed} onChange={change}>
      {[...new Set([...SPEEDS, props.speed])].map((speed) => (
        <option key={speed} value={speed}>{`${speed}×`}</option>
      ))}
    </select>
  );
}

function Clock(): JSX.Element | null {
  const session = useSession();
  const { playback, commander, side } = session;
  const { status, clock, speed } = side.value.match.value;
  if (status === "finished") return null;
  return (
    <div class="clock">
      {clock === "realtime" && (
        <Speed label="Speed of the match" speed={speed} onChange={(speed) => commander.patch({ speed })} />
      )}
      {clock === "step" && (
        <button type="button" title="Simulate one more tick" onClick={() => commander.stepOnce()}>
          Step match
        </button>
      )}
      <button type="button" title="Key R" onClick={() => commander.toggleClock()}>
        {commander.isRunning.value ? "Hold match" : "Run match"}
      </button>
      <button
        type="button"
        class="live"
        title="Key L"
        aria-pressed={playback.followed.value === side.value}
        onClick={() => session.seek("live")}
      >
        Live
      </button>
    </div>
  );
}

export function Transport({ axis }: { axis: Axis }): JSX.Element {
  const session = useSession();
  const { playback, commander } = session;
  const direction = playback.direction.value;
  return (
    <div class="transport" role="toolbar" aria-label="Playback">
      <IconButton icon="first" label="First tick" keys="Home" onClick={() => session.seek(0)} />
      <IconButton icon="back" label="One tick back" keys="←" onClick={() => playback.step(-1)} />
      <IconButton
        icon={direction < 0 ? "pause" : "reverse"}
        label={direction < 0 ? "Pause" : "Play backwards"}
        keys="Shift+Space"
        onClick={() => commander.togglePlay(-1)}
      />
      <IconButton
        icon={direction > 0 ? "pause" : "play"}
        label={direction > 0 ? "Pause" : "Play"}
        keys="Space"
        onClick={() => commander.togglePlay(1)}
      />
      <IconButton icon="forward" label="One tick on" keys="→" onClick={() => playback.step(1)} />
      <IconButton icon="last" label="Last tick" keys="End" onClick={() => session.seek(Infinity)} />
      <Speed
        label="Speed of playback"
        speed={playback.speed.value}
        onChange={(speed) => {
          playback.speed.value = speed;
        }}
      />
      <Position />
      {axis.zoomed.value && (
        <IconButton icon="fit" label="Show the whole match" onClick={() => axis.show(0, Infinity)} />
      )}
      <span class="legend grow">
        {MARK_KINDS.map((kind) => (
          <span key={kind}>
            <i class={`mark ${kind}`} /> {kind}
          </span>
        ))}
      </span>
      <Clock />
    </div>
  );
}
