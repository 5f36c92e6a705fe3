// Places a graph's nodes from left to right, with each node's children in the order that they are tried.
import { Graph, layout } from "@dagrejs/dagre";
import type { Point } from "../map/camera";
import type { Edge } from "./decisions";

export const NODE = { width: 148, height: 36 };

export interface Layout {
  width: number;
  height: number;
  /** The centre of each. */
  nodes: Map<string, Point>;
  edges: { from: string; to: string; path: string }[];
}

function curve(points: Point[]): string {
  const bend = (to: Point, i: number): string => {
    const from = points[i - 1];
    if (!from) return `M${to.x} ${to.y}`;
    const middle = (from.x + to.x) / 2;
    return `C${middle} ${from.y} ${middle} ${to.y} ${to.x} ${to.y}`;
  };
  return points.map(bend).join("");
}

export function layOut(edges: Edge[]): Layout {
  const graph = new Graph().setGraph({ rankdir: "LR", nodesep: 7, edgesep: 4, ranksep: 28, ranker: "tight-tree" });
  // The library keeps its nodes in a plain object, where a name such as "constructor" is taken.
  const key = (name: string): string => `n ${name}`;
  const ordered = edges.toSorted((a, b) => a.position - b.position);
  const links = ordered.flatMap(({ parent_node: from, node: to }) => (from === null ? [] : [{ from, to }]));
  for (const { node } of ordered) graph.setNode(key(node), { ...NODE });
  for (const { from, to } of links) graph.setEdge(key(from), key(to), {});
  layout(graph, { disableOptimalOrderHeuristic: true });

  const nodes = new Map(ordered.map(({ node }): [string, Point] => [node, graph.node(key(node))]));
  const side = (name: string, sign: number): Point => {
    const { x, y } = nodes.get(name) as Point;
    return { x: x + (sign * NODE.width) / 2, y };
  };
  const route = ({ from, to }: { from: string; to: string }): string => {
    // Every second bend is where the edge passes a column of nodes.
    const passes = (graph.edge(key(from), key(to)).points as Point[]).slice(1, -1).filter((_, i) => i % 2);
    const detour = passes.flatMap(({ x, y }) => [-1, 1].map((sign) => ({ x: x + (sign * NODE.width) / 2, y })));
    return curve([side(from, 1), ...detour, side(to, -1)]);
  };
  const { width = 0, height = 0 } = graph.graph();
  return { width, height, nodes, edges: links.map((link) => ({ ...link, path: route(link) })) };
}
