// Places a graph's nodes, with each node's children in the order that they are tried.
import { Graph, layout } from "@dagrejs/dagre";
import type { Point } from "../map/camera";
import type { Edge } from "./decisions";

export const NODE = { width: 150, height: 52 };

/** The axis along which a walk goes: "x" from left to right, "y" from the top down. */
export type Flow = "x" | "y";

export interface Layout {
  width: number;
  height: number;
  /** The centre of each. */
  nodes: Map<string, Point>;
  edges: { from: string; to: string; path: string }[];
}

function curve(points: Point[], flow: Flow): string {
  const text = ({ x, y }: Point): string => `${x} ${y}`;
  const bend = (to: Point, i: number): string => {
    const from = points[i - 1];
    if (!from) return `M${text(to)}`;
    const middle = { [flow]: (from[flow] + to[flow]) / 2 };
    return `C${text({ ...from, ...middle })} ${text({ ...to, ...middle })} ${text(to)}`;
  };
  return points.map(bend).join("");
}

export function layOut(edges: Edge[], flow: Flow): Layout {
  const graph = new Graph().setGraph({ rankdir: flow === "x" ? "LR" : "TB", nodesep: 9, edgesep: 6, ranksep: 40 });
  // The library keeps its nodes in a plain object, where a name such as "constructor" is taken.
  const key = (name: string): string => `n ${name}`;
  const ordered = edges.toSorted((a, b) => a.position - b.position);
  const links = ordered.flatMap(({ parent_node: from, node: to }) => (from === null ? [] : [{ from, to }]));
  for (const { node } of ordered) graph.setNode(key(node), { ...NODE });
  for (const { from, to } of links) graph.setEdge(key(from), key(to), {});
  layout(graph, { disableOptimalOrderHeuristic: true });

  const nodes = new Map(ordered.map(({ node }): [string, Point] => [node, graph.node(key(node))]));
  const half = (flow === "x" ? NODE.width : NODE.height) / 2;
  const sides = (centre: Point): Point[] => [-half, half].map((by) => ({ ...centre, [flow]: centre[flow] + by }));
  const route = ({ from, to }: { from: string; to: string }): string => {
    // Every second bend is where the edge passes a rank of nodes.
    const passes = (graph.edge(key(from), key(to)).points as Point[]).slice(1, -1).filter((_, i) => i % 2);
    return curve([nodes.get(from) as Point, ...passes, nodes.get(to) as Point].flatMap(sides).slice(1, -1), flow);
  };
  const { width = 0, height = 0 } = graph.graph();
  return { width, height, nodes, edges: links.map((link) => ({ ...link, path: route(link) })) };
}
