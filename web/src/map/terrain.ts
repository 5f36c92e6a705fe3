// A map's walls and kinds of ground, made ready to draw.
import type { Ground, GroundKind, Rules } from "../api/types";
import { hueOf } from "../ui/format";

export const GROUND = "#1a2129";
const WALL = "#3a4452";

/** Of 255. Past this, a look's brightness counts for less, since bright ground would drown the units on it. */
const DIM_LUMA = 30;
const DIMMING = 0.36;

export interface Kind {
  name: string;
  rule: GroundKind;
  colour: string;
  height: number;
}

const swatch = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });

/** A CSS colour as it shows over open ground. */
function bytesOf(colour: string): number[] {
  const context = swatch as OffscreenCanvasRenderingContext2D;
  for (context.fillStyle of [GROUND, colour]) context.fillRect(0, 0, 1, 1);
  return [...context.getImageData(0, 0, 1, 1).data.subarray(0, 3)];
}

function dimmed([red = 0, green = 0, blue = 0]: number[]): number[] {
  const luma = 0.3 * red + 0.59 * green + 0.11 * blue;
  const factor = Math.min(DIMMING + (DIM_LUMA * (1 - DIMMING)) / luma, 1);
  return [red, green, blue].map((byte) => Math.round(byte * factor));
}

/** What nobody walks on is blue, slow ground green, quick ground sandy. `rise`, from 0 to 1, lightens it. */
function usualColour(name: string, { speed = 1, height = 0 }: GroundKind, rise: number): string {
  const [hue, saturation, lightness] = !speed
    ? height
      ? [20, 14, 14]
      : [210, 55, 21]
    : speed < 1
      ? [110, 24, 16]
      : speed > 1 || !height
        ? [40, 16, 18]
        : [190, 10, 15];
  return `hsl(${hue + (hueOf(name) % 24) - 12} ${saturation}% ${lightness + rise * 12}%)`;
}

export class Terrain {
  readonly width: number;
  readonly height: number;
  /** One pixel to a tile. Open ground is clear. */
  readonly picture: HTMLCanvasElement;
  /** Those that the map has, lowest first. */
  readonly kinds: Kind[];
  /** For each height but the greatest, lowest first: the outline, in tiles, of the ground above it. */
  readonly contours = new Map<number, Path2D>();
  private readonly rows: string[];
  private readonly byLetter = new Map<string, Kind>();

  constructor({ rows = [], width = rows[0]?.length ?? 1, height = rows.length }: Ground, { ground = {} }: Rules) {
    [this.rows, this.width, this.height] = [rows, width, height];
    const used = Object.entries(ground).filter(([, { letter = "" }]) => rows.some((row) => row.includes(letter)));
    const heights = [...new Set([0, ...used.map(([, rule]) => rule.height ?? 0)])].sort((a, b) => a - b);
    const bytes = new Map([..."#@OTW"].map((letter) => [letter, bytesOf(WALL)]));
    for (const [name, rule] of used) {
      const { letter = "", height = 0, look: { colour = "" } = {} } = rule;
      const rise = heights.indexOf(height) / Math.max(heights.length - 1, 1.5);
      const own = CSS.supports("color", colour) ? dimmed(bytesOf(colour)) : bytesOf(usualColour(name, rule, rise));
      bytes.set(letter, own);
      this.byLetter.set(letter, { name, rule, height, colour: `rgb(${own})` });
    }
    this.kinds = [...this.byLetter.values()].sort((a, b) => a.height - b.height);
    this.picture = this.paint(bytes);
    for (const level of heights.slice(0, -1)) this.contours.set(level, this.outline(level));
  }

  /** Nothing for open ground, for a wall and off the map. */
  kindAt(x: number, y: number): Kind | undefined {
    return this.byLetter.get(this.rows[Math.floor(y)]?.charAt(Math.floor(x)) ?? "");
  }

  private paint(bytes: Map<string, number[]>): HTMLCanvasElement {
    const { width, height } = this;
    const picture = Object.assign(document.createElement("canvas"), { width, height });
    const image = new ImageData(width, height);
    this.rows.forEach((row, y) => {
      for (let x = 0, at = y * width * 4; x < width; x++, at += 4) {
        const own = bytes.get(row.charAt(x));
        if (!own) continue;
        image.data.set(own, at);
        image.data[at + 3] = 255;
      }
    });
    picture.getContext("2d")?.putImageData(image, 0, 0);
    return picture;
  }

  /** Follows each border clockwise, with the higher ground on its right, so that the path can be filled too. */
  private outline(level: number): Path2D {
    const isAbove = (x: number, y: number): boolean => (this.kindAt(x, y)?.height ?? 0) > level;
    const isAheadAbove = (x: number, y: number, dx: number, dy: number, right: number): boolean =>
      isAbove(x + (dx - dy * right) / 2, y + (dy + dx * right) / 2);
    const path = new Path2D();
    const traced = new Set<number>();
    for (let top = 0; top < this.height; top++)
      for (let left = 0; left < this.width; left++) {
        if (!isAbove(left, top) || isAbove(left, top - 1) || traced.has(top * this.width + left)) continue;
        let [x, y, dx, dy] = [left, top, 1, 0];
        path.moveTo(x, y);
        do {
          if (dx > 0) traced.add(y * this.width + x);
          [x, y] = [x + dx, y + dy];
          const turn = !isAheadAbove(x, y, dx, dy, 1) ? 1 : isAheadAbove(x, y, dx, dy, -1) ? -1 : 0;
          if (turn) path.lineTo(x, y);
          if (turn) [dx, dy] = [-dy * turn, dx * turn];
        } while (x !== left || y !== top || dx <= 0);
        path.closePath();
      }
    return path;
  }
}
