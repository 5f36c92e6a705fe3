// A query's rows on the map, as points or as heat.
import { useComputed } from "@preact/signals";
import type { JSX } from "preact";
import type { Table } from "../api/types";
import { type Place, useSession } from "../match/session";
import { isDismissed, placeOfRow, runOf } from "../panels/runs";
import { clamp, groupBy, plural } from "../ui/format";
import type { Size } from "../ui/hooks";
import { IconButton } from "../ui/icon";
import { kept } from "../ui/kept";
import type { Brush } from "./brush";
import type { Point } from "./camera";
import { playerColour } from "./looks";

const STYLES = ["Points", "Heat"] as const;
const DOT_PIXELS = 4;
const TOLD_COLUMNS = 4;

/** Cells along the map's longer side, and how many of them a row warms in each direction. */
const HEAT_CELLS = 192;
const HEAT_REACH = 9;

export const rowStyle = kept<(typeof STYLES)[number]>("rows on the map", "Points");

export interface Spot extends Point {
  player: number;
  weight: number;
  text: string;
  place: Partial<Place>;
}

function spotsIn({ columns, rows }: Table, match: number): Spot[] {
  const prefix = ["", "at_"].find((some) => columns.includes(`${some}x`) && columns.includes(`${some}y`));
  if (prefix === undefined) return [];
  const told = columns.flatMap((name, i) => (/^(at_)?[xy]$|^match_id$/.test(name) ? [] : i)).slice(0, TOLD_COLUMNS);
  return rows.flatMap((row) => {
    const [x, y, player, weight, own] = [`${prefix}x`, `${prefix}y`, "player", "weight", "match_id"].map((name) => {
      const cell = row[columns.indexOf(name)];
      return typeof cell === "number" ? cell : undefined;
    });
    if (x === undefined || y === undefined || (own ?? match) !== match) return [];
    const text = told.map((i) => `${columns[i]} ${String(row[i]).slice(0, 24)}`).join(" · ") || `${x}, ${y}`;
    return { x, y, player: player ?? 0, weight: weight ?? 1, text, place: placeOfRow(columns, row) };
  });
}

/** The match's rows of one query for all the maps shown, the latest. A row that names another match is left out. */
export function spotsOf(match: number, shown: { id: number }[]): Spot[] {
  const run = runOf(match);
  const isDrawn = !isDismissed.value && run?.sql === runOf(...shown.map(({ id }) => id))?.sql;
  const table = isDrawn ? run?.answer.value.value : undefined;
  return table ? spotsIn(table, match) : [];
}

/** `scale` is the pixels to a tile. */
export function spotAt(spots: Spot[], point: Point, scale: number): Spot | undefined {
  const gap = ({ x, y }: Point): number => Math.hypot(x - point.x, y - point.y) * scale;
  const near = rowStyle.peek() === "Points" ? spots.filter((spot) => gap(spot) <= DOT_PIXELS + 2) : [];
  return near.sort((a, b) => gap(a) - gap(b))[0];
}

function paintHeat(spots: Spot[], world: Size): HTMLCanvasElement {
  const cells = HEAT_CELLS / Math.max(world.width, world.height);
  const [width, height] = [Math.ceil(world.width * cells), Math.ceil(world.height * cells)];
  const heat = new Float64Array(width * height);
  for (const spot of spots) {
    const [column, row] = [Math.floor(spot.x * cells), Math.floor(spot.y * cells)];
    for (let y = Math.max(row - HEAT_REACH, 0); y < Math.min(row + HEAT_REACH + 1, height); y++)
      for (let x = Math.max(column - HEAT_REACH, 0); x < Math.min(column + HEAT_REACH + 1, width); x++) {
        const nearness = Math.max(1 - ((x - column) ** 2 + (y - row) ** 2) / HEAT_REACH ** 2, 0);
        heat[y * width + x] = (heat[y * width + x] as number) + spot.weight * nearness ** 3;
      }
  }
  const most = heat.reduce((a, b) => Math.max(a, b), Number.MIN_VALUE);
  const image = new ImageData(width, height);
  heat.forEach((value, i) => {
    // By the root, a lone row still shows beside a crowd. The colours run from purple through red to yellow.
    const share = Math.sqrt(clamp(value / most, 0, 1));
    image.data.set([110 + share * 260, share ** 2 * 230, 190 - share * 150, Math.min(share * 600, 215)], i * 4);
  });
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  return canvas;
}

const heats = new WeakMap<Spot[], HTMLCanvasElement>();

export function drawHeat(brush: Brush, spots: Spot[], world: Size): void {
  if (!spots.length) return;
  const picture = heats.get(spots) ?? paintHeat(spots, world);
  heats.set(spots, picture);
  const { x, y } = brush.pixel({ x: 0, y: 0 });
  brush.context.drawImage(picture, x, y, world.width * brush.scale, world.height * brush.scale);
}

/** Crosses, which no unit is drawn as. */
export function drawPoints(brush: Brush, spots: Spot[]): void {
  for (const [player, own] of groupBy(spots, (spot) => spot.player)) {
    const trace = (): void => {
      for (const { x, y } of own.map((spot) => brush.pixel(spot)))
        for (const side of [-DOT_PIXELS, DOT_PIXELS])
          brush.line({ x: x - side, y: y - DOT_PIXELS }, { x: x + side, y: y + DOT_PIXELS });
    };
    brush.stroke(player ? playerColour(player) : "#ff8fd0", 2, trace);
  }
}

/** One serves both maps of a comparison, since they must stay of one size. */
export function RowsLegend(): JSX.Element | null {
  const { sides } = useSession();
  const rows = useComputed(() => sides.reduce((sum, { id }) => sum + spotsOf(id, sides).length, 0)).value;
  if (!rows) return null;
  return (
    <div class="rows" role="toolbar" aria-label="Rows on the map">
      <span class="dim">{plural(rows, "row")} of the query, as</span>
      {STYLES.map((style) => (
        <button
          key={style}
          type="button"
          class="quiet"
          aria-pressed={style === rowStyle.value}
          onClick={() => {
            rowStyle.value = style;
          }}
        >
          {style}
        </button>
      ))}
      <IconButton
        icon="close"
        label="Take the rows off the map"
        onClick={() => {
          isDismissed.value = true;
        }}
      />
    </div>
  );
}
