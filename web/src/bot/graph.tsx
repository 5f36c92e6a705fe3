// A decision graph, with one decision's walk lit or with coverage as heat.
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { BotNode, Decision, Visit } from "../api/types";
import type { Point, View } from "../map/camera";
import { clamp, count } from "../ui/format";
import { drag, type Size, useSize } from "../ui/hooks";
import { type Coverage, comparison, type Edge, shown, walk } from "./decisions";
import { type Layout, layOut, NODE } from "./layout";

const LEGIBLE_SCALE = 0.66;
const LEAST_SCALE = 0.45;
const MARGIN = 24;

interface Props {
  edges: Edge[];
  definitions: Record<string, BotNode>;
  decision?: Decision | null;
  /** Shown in place of the decision. */
  coverage?: Coverage[];
}

/** The step that settled a visit, in a few words. */
function verdict({ steps, succeeded, children }: Visit): string | undefined {
  if (!succeeded && children.length) return "every child failed";
  const step = steps.findLast(({ reason }) => reason !== "undone");
  if (!step) return undefined;
  if (step.kind === "action")
    return step.passed ? (step.command_id ? `command ${step.command_id}` : "wait") : `refused: ${step.reason}`;
  if (step.kind === "pick")
    return step.passed ? `${step.wrote} = ${shown(step.value)}` : `${step.condition}\nfound nothing`;
  const seen = comparison(step);
  return seen ? `${step.condition}\n${seen}` : (step.condition ?? undefined);
}

function purpose(node: BotNode = {}): string {
  if (node.do) return `do ${node.do.action} ${node.do.type ?? ""}`;
  return [node.if ?? []].flat()[0]?.toString() ?? (node.pick ? `pick ${Object.keys(node.pick).join(", ")}` : "");
}

const fittedScale = (layout: Size, size: Size): number =>
  Math.min((size.width - MARGIN) / layout.width, (size.height - MARGIN) / layout.height);

const spread = (values: number[]): number => Math.max(...values) - Math.min(...values);

/** The whole graph if it can be read at that size, and otherwise the part round `focus`. */
function frame(layout: Layout, size: Size, focus: Point[]): View {
  const lit = {
    width: spread(focus.map(({ x }) => x)) + NODE.width,
    height: spread(focus.map(({ y }) => y)) + NODE.height,
  };
  const least = focus.length ? clamp(fittedScale(lit, size), LEAST_SCALE, LEGIBLE_SCALE) : LEGIBLE_SCALE;
  const scale = clamp(fittedScale(layout, size), least, 1.15);
  const centre = (axis: "x" | "y", length: number, room: number): number => {
    const half = (room - MARGIN) / 2 / scale;
    const values = focus.map((point) => point[axis]);
    const middle = values.length ? (Math.min(...values) + Math.max(...values)) / 2 : axis === "x" ? 0 : length / 2;
    const [end = middle, reach] = [values.at(-1), half - NODE.width / 2];
    return length <= half * 2 ? length / 2 : clamp(clamp(middle, end - reach, end + reach), half, length - half);
  };
  return { x: centre("x", layout.width, size.width), y: centre("y", layout.height, size.height), scale };
}

export function GraphView({ edges, definitions, decision, coverage }: Props): JSX.Element {
  const host = useRef<HTMLDivElement>(null);
  const size = useSize(host);
  const [across, down] = useMemo(() => [layOut(edges, "x"), layOut(edges, "y")] as const, [edges]);
  const layout = fittedScale(down, size) > fittedScale(across, size) ? down : across;
  const [view, setView] = useState<View>({ x: 0, y: 0, scale: 1 });
  const walked = coverage ? [] : [...walk(decision?.visits ?? [])];
  const visits = new Map(walked.map(({ visit }) => [visit.node, visit]));
  const crossed = new Map(walked.map(({ visit, parent }) => [`${parent?.node} ${visit.node}`, visit]));
  const lit = walked.filter(({ visit }) => visit.succeeded).flatMap(({ visit }) => layout.nodes.get(visit.node) ?? []);
  const heat = new Map(coverage?.map((row) => [row.node, row]));
  const hottest = Math.max(1, ...(coverage ?? []).map(({ reached }) => reached));
  const roots = edges.flatMap(({ node, parent_node }) => (parent_node === null && layout.nodes.get(node)) || []);
  useLayoutEffect(() => setView(frame(layout, size, lit.length ? lit : roots)), [layout, size, decision?.action_node]);

  const pan = (press: PointerEvent): void =>
    drag(press, ({ clientX, clientY }) =>
      setView({
        ...view,
        x: view.x - (clientX - press.clientX) / view.scale,
        y: view.y - (clientY - press.clientY) / view.scale,
      }),
    );
  const zoom = (event: WheelEvent): void => {
    event.preventDefault();
    setView({ ...view, scale: clamp(view.scale * 1.0015 ** -event.deltaY, 0.1, 2) });
  };
  const stateOf = (visit?: Visit): string => (!visit ? "" : visit.succeeded ? "taken" : "failed");

  const box = ([name, { x, y }]: [string, Point]): JSX.Element => {
    const [visit, row, definition] = [visits.get(name), heat.get(name), definitions[name]];
    const detail = row
      ? row.reached
        ? `passed ${count(row.passed)} of ${count(row.reached)}`
        : "never reached"
      : ((visit && verdict(visit)) ?? purpose(definition));
    const acts = definition?.do || visit?.steps.some(({ kind }) => kind === "action");
    const stopper = row?.stopped_by && `Stopped ${count(row.stop_count)} times by ${row.stopped_by}`;
    return (
      <div
        key={name}
        class={`node ${row ? (row.reached ? "warm" : "cold") : stateOf(visit)} ${acts ? "acts" : ""}`}
        data-node={name}
        title={[definition?.about, ...[definition?.if ?? []].flat(), stopper].filter(Boolean).join("\n")}
        style={{
          ...NODE,
          left: x - NODE.width / 2,
          top: y - NODE.height / 2,
          "--heat": Math.log1p(row?.reached ?? 0) / Math.log1p(hottest),
        }}
      >
        <b>{name}</b>
        {detail.split("\n").map((line, i) => (
          <code key={`${i}`}>{line}</code>
        ))}
      </div>
    );
  };
  const [left, top] = [size.width / 2 - view.x * view.scale, size.height / 2 - view.y * view.scale].map(Math.round);
  return (
    <div class="graph" ref={host} onPointerDown={pan} onWheel={zoom}>
      <div style={{ transform: `translate(${left}px, ${top}px) scale(${view.scale})` }}>
        <svg width={layout.width} height={layout.height} aria-hidden="true">
          {["", "failed", "taken"].flatMap((state) =>
            layout.edges
              .filter(({ from, to }) => stateOf(crossed.get(`${from} ${to}`)) === state)
              .map(({ from, to, path }) => <path key={`${from} ${to}`} d={path} class={state} />),
          )}
        </svg>
        {[...layout.nodes].map(box)}
      </div>
    </div>
  );
}
