// How types and players look. A type has a shape and a glyph; a player has a colour and a pattern.
import type { Rules, UnitType } from "../api/types";
import { hueOf } from "../ui/format";

const PLAYER_COLOURS = ["#5aa9ff", "#ff8a5c", "#7ddc8c", "#d98cff", "#ffe066", "#4fe0d5", "#ff7eb0", "#c2b59b"];
const NEUTRAL = "#aab3bf";
const INK = "#0d1117";
const MOST_SPRITES = 64;

export const playerColour = (player: number): string => PLAYER_COLOURS[(player - 1) % PLAYER_COLOURS.length] ?? NEUTRAL;

/** Players 9 to 16 repeat the colours, but with other patterns. */
const patternOf = (player: number): string =>
  ["solid", "hollow", "half", "ringed"][(player - 1 + Math.floor((player - 1) / 8)) % 4] ?? "solid";

/** Corners, how far they reach, and where the first one points, in turns. */
const POLYGONS: Record<string, [number, number, number]> = {
  triangle: [3, 1.38, -0.25],
  diamond: [4, 1.25, 0],
  hexagon: [6, 1.1, 0],
  star: [10, 1.35, -0.25],
};

export interface Look {
  rule: UnitType;
  shape: string;
  glyph: string;
  colour?: string;
  /** By player and size. */
  sprites: Map<number, HTMLCanvasElement>;
}

const UNKNOWN: Look = { rule: {}, shape: "circle", glyph: "?", sprites: new Map() };

function trace(context: CanvasRenderingContext2D, shape: string, radius: number): void {
  const polygon = POLYGONS[shape];
  context.beginPath();
  if (shape === "square") context.roundRect(-radius, -radius, radius * 2, radius * 2, radius / 6);
  else if (!polygon) context.arc(0, 0, radius, 0, 7);
  else {
    const [corners, reach, turn] = polygon;
    for (let i = 0; i < corners; i++) {
      const length = radius * reach * (shape === "star" && i % 2 ? 0.55 : 1);
      const angle = (i / corners + turn) * Math.PI * 2;
      context.lineTo(Math.cos(angle) * length, Math.sin(angle) * length);
    }
  }
  context.closePath();
}

/** Paints round the context's origin. */
function paint(context: CanvasRenderingContext2D, look: Look, player: number, radius: number): void {
  const colour = player ? playerColour(player) : (look.colour ?? NEUTRAL);
  const pattern = patternOf(player);
  const isHollow = pattern === "hollow" || pattern === "ringed";
  const line = Math.min(Math.max(radius / 4, 1.2), 3.5 * devicePixelRatio);
  trace(context, look.shape, isHollow ? radius - line / 3 : radius);
  context.lineJoin = "round";
  context.fillStyle = isHollow ? INK : colour;
  context.fill();
  context.strokeStyle = isHollow ? colour : INK;
  context.lineWidth = isHollow ? line : Math.min(radius / 8, 1);
  context.stroke();
  context.save();
  context.clip();
  context.fillStyle = "#ffffffc0";
  if (pattern === "half") context.fillRect(-radius * 2, 0, radius * 4, radius * 2);
  context.restore();
  if (pattern === "ringed") {
    trace(context, look.shape, radius * 0.55);
    context.fillStyle = colour;
    context.fill();
  }
  if (!look.glyph || radius < 4.5 * devicePixelRatio) return;
  context.font = `700 ${radius * (look.shape === "square" ? 1.1 : 1.25)}px system-ui, sans-serif`;
  context.textAlign = "center";
  context.fillStyle = pattern === "hollow" ? (look.colour ?? colour) : INK;
  const { actualBoundingBoxAscent: ascent, actualBoundingBoxDescent: descent } = context.measureText(look.glyph);
  context.fillText(look.glyph, 0, (ascent - descent) / 2, radius * 1.5);
}

/** A square picture with the unit in its middle. `radius` is in the screen's own pixels. */
export function spriteOf(look: Look, player: number, radius: number): HTMLCanvasElement {
  const halves = Math.round(radius * 2);
  const key = halves * 32 + player;
  const known = look.sprites.get(key);
  if (known) return known;
  if (look.sprites.size >= MOST_SPRITES) look.sprites.clear();
  const sprite = document.createElement("canvas");
  const middle = Math.ceil((halves / 2) * (POLYGONS[look.shape]?.[1] ?? 1) + 2);
  sprite.width = sprite.height = middle * 2;
  const context = sprite.getContext("2d") as CanvasRenderingContext2D;
  context.translate(middle, middle);
  paint(context, look, player, halves / 2);
  look.sprites.set(key, sprite);
  return sprite;
}

export class Looks {
  private readonly looks = new Map<string, Look>();

  /** A type that the rules give no look gets one from its kind, its name and its place among them. */
  constructor({ units = {} }: Rules) {
    const shapes = ["circle", ...Object.keys(POLYGONS)];
    Object.entries(units).forEach(([type, rule], i) => {
      const isNode = rule.kind === "resource";
      const { shape, glyph, colour } = rule.look ?? {};
      this.looks.set(type, {
        rule,
        sprites: new Map(),
        shape: shape ?? (rule.kind === "building" ? "square" : (shapes[i % shapes.length] as string)),
        glyph: glyph ?? (isNode ? "" : type.charAt(0)),
        colour: colour && CSS.supports("color", colour) ? colour : isNode ? `hsl(${hueOf(type)} 55% 62%)` : undefined,
      });
    });
  }

  of(type: string): Look {
    return this.looks.get(type) ?? UNKNOWN;
  }

  /** That of the nodes which yield it. */
  resourceColour(resource: string): string {
    for (const look of this.looks.values()) if (look.rule.yields === resource) return look.colour ?? NEUTRAL;
    return NEUTRAL;
  }
}
