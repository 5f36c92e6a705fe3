// The replies of the API, as far as the debugger reads them.

export type Amounts = Record<string, number>;

export interface Seat {
  id: number;
  name: string | null;
  bot: string | null;
}

export interface Match {
  id: number;
  name: string | null;
  label: string | null;
  status: "running" | "paused" | "finished";
  tick: number;
  winner: number | null;
  end_reason: string | null;
  seed: number;
  rules: string;
  map: string;
  clock: "step" | "realtime" | "lockstep";
  speed: number;
  fog: boolean;
  parent_match_id: number | null;
  fork_tick: number | null;
  created_at: string;
  players: Seat[];
}

export interface UnitType {
  about?: string;
  kind?: "unit" | "building" | "resource";
  look?: { shape?: string; glyph?: string; colour?: string };
  hp?: number;
  speed?: number;
  damage?: number;
  range?: number;
  cooldown?: number;
  carry?: number;
  size?: number;
  amount?: number;
  yields?: string;
  cost?: Amounts;
  makes?: string[];
  abilities?: string[];
}

export type Argument = "point" | "target" | "type" | "amount";

export interface ActionRule {
  about?: string;
  order?: Argument[][];
  for?: string;
  step?: string;
  places?: boolean;
  refuse?: { if?: string | string[] }[];
}

export interface Rules {
  ticks_per_second?: number;
  resources?: string[];
  units?: Record<string, UnitType>;
  upgrades?: Record<string, { about?: string; cost?: Amounts }>;
  actions?: Record<string, ActionRule>;
}

export interface Ground {
  width?: number;
  height?: number;
  rows?: string[];
}

export interface BotNode {
  about?: string;
  if?: string | string[];
  pick?: Record<string, unknown>;
  do?: { action: string; type?: string };
}

export interface Bot {
  graphs?: Record<string, { about?: string; for?: string | string[]; nodes: Record<string, BotNode> }>;
}

export interface Setup {
  rules: Rules;
  map: Ground;
  players: { name?: string; bot?: Bot }[];
}

/** What an action or an order is aimed at. */
export interface Aim {
  target?: number;
  x?: number;
  y?: number;
  type?: string;
  amount?: number;
}

export interface Action extends Aim {
  id: number;
  action: string;
  channel?: string;
  parent?: number;
  command?: number;
  priority?: number;
  suspended?: boolean;
  ended?: string;
}

export interface UnitState {
  id: number;
  type: string;
  player: number;
  blob?: number;
  family?: number;
  activity?: string;
  effects?: string[];
  stock?: Amounts;
  pending?: Action[];
  stack?: Action[];
}

export interface Order extends Aim {
  command: number;
  action: string;
  interrupt?: boolean;
  queued: number[];
  processing: number[];
  completed: number[];
}

export interface BlobState {
  id: number;
  player: number;
  units: number[];
  orders: Order[];
}

export interface FamilyState {
  id: number;
  player: number;
  units: number[];
  larder: Amounts;
  actions: Action[];
}

export interface State {
  tick: number;
  players: { id: number; bank?: Amounts; upgrades?: string[]; actions?: Action[]; resigned?: boolean }[];
  units: UnitState[];
  blobs: BlobState[];
  families: FamilyState[];
}

export interface Totals {
  id: number;
  bank: Amounts;
  units: Amounts;
}

export interface Route {
  id: number;
  player: number;
  orders: (Aim & { action: string; interrupt?: boolean })[];
}

export interface Frames {
  frames: { tick: number; players?: Totals[]; blobs?: Route[]; gone?: number[]; units?: number[] }[];
  columns: string[];
  names: Record<string, string>;
  next: number | null;
}

export interface Span {
  action_id: number;
  action: string;
  channel: string;
  depth: number;
  pushed_tick: number;
  popped_tick: number | null;
  push_reason: string | null;
  pop_reason: string | null;
  failed: number | null;
}

export interface Finding {
  kind: string;
  tick: number | null;
  unit_id: number | null;
  text: string;
}

export interface Divergence {
  tick: number;
  fields: { table: string; id: number; field: string; a: unknown; b: unknown }[];
}

export interface Table {
  columns: string[];
  rows: unknown[][];
  truncated: boolean;
}
