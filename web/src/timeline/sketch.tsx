import type { ComponentChildren, JSX } from "preact";
import type { Axis } from "./axis";

/** A path through points, as SVG writes it. */
export const pathOf = (points: [number, number][]): string =>
  points.map(([x, y], i) => `${i ? "L" : "M"}${x} ${y}`).join("");

/** A drawing in a lane, in which x is the tick, and y runs from 0 at the bottom to 1 at the top. */
export function Sketch({
  axis,
  label,
  children,
}: {
  axis: Axis;
  label: string;
  children: ComponentChildren;
}): JSX.Element {
  const [from, to] = axis.range.value;
  return (
    <svg role="img" aria-label={label} viewBox={`${from} -1.1 ${to - from} 1.2`} preserveAspectRatio="none">
      <g transform="scale(1 -1)">{children}</g>
    </svg>
  );
}
