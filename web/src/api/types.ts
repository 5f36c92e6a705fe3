// Short names for the types that `make` generates from schema/ into web/generated/.
import type { components as documents } from "../../generated/documents";
import type { components, operations } from "../../generated/openapi";

type Schemas = components["schemas"];
type Json<Response> = Response extends { content: { "application/json": infer Body } } ? Body : never;

/** The body of an operation's successful reply. */
export type Reply<Id extends keyof operations> = Json<operations[Id]["responses"][keyof operations[Id]["responses"]]>;

export type Action = Schemas["Action"];
export type Aim = Pick<Action, "target" | "x" | "y" | "type" | "amount">;
export type Amounts = Schemas["Amounts"];
export type BlobState = Schemas["Blob"];
export type Command = Schemas["Command"];
export type Check = Schemas["Checks"][number];
export type Condition = Schemas["Condition"];
export type Decision = Schemas["Decision"];
export type Divergence = NonNullable<Schemas["Divergence"]>;
export type Entry = Schemas["Documents"][number];
export type Evaluation = Schemas["Evaluation"];
export type Found = Schemas["Finds"]["found"][number];
export type Frames = Reply<"getFrames">;
export type Input = Schemas["Input"];
export type Link = Schemas["Link"];
export type Match = Schemas["Match"];
export type Odds = Schemas["Odds"];
export type Part = Schemas["Parts"][number];
export type Placement = Schemas["Placement"];
export type Refusal = Schemas["Problem"];
export type Report = Schemas["Report"];
export type Route = NonNullable<Schemas["Frame"]["blobs"]>[number];
export type Seat = Schemas["Seat"];
export type Shrunk = Schemas["Shrunk"];
export type State = Required<Schemas["State"]>;
export type Step = Schemas["VisitStep"];
export type Table = Reply<"postSql">;
export type Totals = NonNullable<Schemas["Frame"]["players"]>[number];
export type UnitState = Schemas["Unit"];
export type Verdict = Schemas["Verdict"];
export type Visit = Schemas["Visit"];
export type Warning = Schemas["Warnings"][number];
export type Why = Schemas["Why"];

/** The schemas allow null for what a patch removes. The debugger reads documents whose patches are merged in. */
type Merged<T> = T extends object ? { [Key in keyof T]: Merged<NonNullable<T[Key]>> } : T;
type Documents = Merged<documents["schemas"]>;

export type ActionRule = Documents["action"];
export type Argument = Extract<ActionRule["order"], unknown[]>[number][number];
export type Bot = Documents["Bot"];
export type BotNode = Documents["node"];
export type Ground = Documents["Map"];
export type GroundKind = Documents["ground"];
export type LookRule = Documents["look"];
export type Rules = Documents["Rules"];
export type UnitType = Documents["type"];
export type Weapon = Documents["weapon"];

/** What the debugger reads of a recorded setup, in which the API leaves the documents free-form. */
export type Setup = {
  rules: Rules;
  map: Ground;
  seed?: number;
  state?: { globals: { tick?: number }[] };
  players: { bot?: Bot; team?: number }[];
};
