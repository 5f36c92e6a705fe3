// What has lately befallen a unit, in words.
import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { getEvents } from "../api/client";
import { Jump, UnitLink } from "../match/links";
import { type Life, useNotes } from "../match/notes";
import { useSession } from "../match/session";
import { count, words } from "../ui/format";
import { useLoad } from "../ui/load";
import { useSome } from "../ui/more";
import { Fault } from "../ui/notices";

const LATELY_TICKS = 1000;
const FIRST_LISTED = 20;
const REST_MS = 300;

interface Row {
  seq: number;
  tick: number;
  event: string;
  other_id: number | null;
  resource: string | null;
  amount: number | null;
  detail: string | null;
}

/** A part in brackets is left out if it names something that the row lacks. */
const SENTENCES: Record<string, string> = {
  born: "Came into the world[, made by {other}]",
  damaged: "Lost {amount} health[ to {other}]",
  died: "Died: {reason}[, by {other}]",
  mined: "Mined {amount} {resource}[ from {other}]",
  deposited: "Left {amount} {resource}[ at {other}]",
  fetched: "Took {amount} {resource}[ from {other}]",
  supplied: "Brought {amount} {resource}[ to {other}]",
  built: "Was finished[ by {other}]",
  researched: "Researched {detail}",
  cast: "Cast {detail}[ on {other}]",
  ate: "Ate[ {amount} {resource}]",
  starved: "Went hungry",
  fired: "Fired its {detail}[ at {other}]",
  hit: "Hit[ {other}] with its {detail}",
  missed: "Missed with its {detail}",
  invoked: "Set off the effects of {detail}[ on {other}]",
  triggered: "Set off the trigger {detail}",
  healed: "Regained {amount} health[ from {other}]",
  changed: "{Gained} {amount} {detail}[ through {other}]",
  paid: "{Paid} {amount} {resource}",
  gained: "Came under {detail}[, put on by {other}]",
  shed: "Was no longer under {detail}",
  morphed: "Turned into {detail}",
  moved: "Was put elsewhere[ by {other}]",
  boarded: "Went inside {other}",
  alighted: "Came out of {other}",
  prompted: "Was given the task {detail}[ by {other}]",
  fizzled: "An effect came to nothing: {reason}",
};

/** A unit that changes sides is recorded as one death and one birth. */
function patternOf({ event, detail, tick }: Row, own?: Life, other?: Life): string {
  if (event === "died" && detail === "given") return "Was handed to another player[ by {other}], under a new id";
  if (event === "born" && other?.died_tick === tick && other.player !== own?.player)
    return "Came into the world in place of {other}, from another side";
  return SENTENCES[event] ?? words(event);
}

function Sentence({ row, self }: { row: Row; self: number }): JSX.Element {
  const { other_id: other, resource, detail } = row;
  const lives = useNotes().lives.value;
  const [own, life] = [self, other].map((id) => lives?.find(({ unit_id }) => unit_id === id));
  const amount = row.amount ?? 0;
  const values: Record<string, JSX.Element | string | null> = {
    other: other && other !== self ? <UnitLink id={other} absent={life?.type} /> : null,
    amount: count(Math.abs(amount)),
    reason: detail && words(detail),
    Gained: amount < 0 ? "Lost" : "Gained",
    Paid: amount < 0 ? "Earned" : "Paid",
    resource,
    detail,
  };
  const parts = patternOf(row, own, life)
    .split(/[[\]]/)
    .flatMap((part, i) => {
      const filled = part.split(/[{}]/).map((piece, j) => (j % 2 ? values[piece] : piece));
      return i % 2 && filled.includes(null) ? [] : filled;
    });
  return <span>{parts}</span>;
}

function List({ id, tick }: Props): JSX.Element {
  const side = useSession().side.value;
  const load = async (): Promise<Row[]> => {
    const query = { unit_id: id, from: Math.max(tick - LATELY_TICKS, 0), to: tick };
    return (await getEvents<Row>(side.id, "unit_events", query)).filter(({ event }) => event !== "activity").reverse();
  };
  const { value, error } = useLoad(load, [side, id], [tick], REST_MS);
  const [shown, more] = useSome(value?.filter((row) => row.tick <= tick) ?? [], FIRST_LISTED);
  return (
    <>
      <Fault error={error} />
      {value?.length === 0 && <p class="dim">None in the last {count(LATELY_TICKS)} ticks.</p>}
      {shown.map((row) => (
        <div key={row.seq} class="standing">
          <Jump to={{ tick: row.tick }}>tick {count(row.tick)}</Jump>
          <Sentence row={row} self={id} />
        </div>
      ))}
      {more}
    </>
  );
}

interface Props {
  id: number;
  /** The last one to tell of. */
  tick: number;
}

const isOpen = signal(false);

/** It asks for nothing until it is opened, and then stays open from unit to unit. */
export function UnitEvents(props: Props): JSX.Element {
  const toggle = (event: JSX.TargetedEvent<HTMLDetailsElement>): void => {
    isOpen.value = event.currentTarget.open;
  };
  return (
    <details class="section folded" aria-label="Events" open={isOpen.value} onToggle={toggle}>
      <summary>
        <h3>Events</h3>
      </summary>
      {isOpen.value && <List {...props} />}
    </details>
  );
}
