// How types and players look. A type has a shape and a glyph; a player has a colour and a pattern.
import type { LookRule, Rules, UnitType, Weapon } from "../api/types";
import { hueOf } from "../ui/format";
import type { Size } from "../ui/hooks";

const PLAYER_COLOURS = ["#5aa9ff", "#ff8a5c", "#7ddc8c", "#d98cff", "#ffe066", "#4fe0d5", "#ff7eb0", "#c2b59b"];
const NEUTRAL = "#aab3bf";
export const INK = "#0d1117";
const MOST_SPRITES = 64;

/** In place of a player, for the shadow of a flyer. */
export const SHADOW = 31;

export const isArmed = ({ damage, weapons }: UnitType): boolean => Boolean(damage || weapons?.length);

/** The tiles that a building or a node covers. */
export function sizeOf({ size = 1 }: UnitType = {}): Size {
  const [width = 1, height = width] = [size].flat();
  return { width, height };
}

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
  sprites: Map<number, ImageBitmap>;
}

const UNKNOWN: Look = { rule: {}, shape: "circle", glyph: "?", sprites: new Map() };

function trace(context: OffscreenCanvasRenderingContext2D, shape: string, x: number, y: number): void {
  const polygon = POLYGONS[shape];
  context.beginPath();
  if (shape === "square") context.roundRect(-x, -y, x * 2, y * 2, Math.min(x, y) / 6);
  else if (!polygon) context.ellipse(0, 0, x, y, 0, 0, 7);
  else {
    const [corners, reach, turn] = polygon;
    for (let i = 0; i < corners; i++) {
      const length = reach * (shape === "star" && i % 2 ? 0.55 : 1);
      const angle = (i / corners + turn) * Math.PI * 2;
      context.lineTo(Math.cos(angle) * length * x, Math.sin(angle) * length * y);
    }
  }
  context.closePath();
}

/** Paints round the context's origin. */
function paint(context: OffscreenCanvasRenderingContext2D, look: Look, player: number, x: number, y: number): void {
  const radius = Math.min(x, y);
  const outline = (inset: number): void => trace(context, look.shape, x - inset, y - inset);
  if (player === SHADOW) {
    outline(0);
    context.fillStyle = "#000000a0";
    context.fill();
    return;
  }
  const colour = player ? playerColour(player) : (look.colour ?? NEUTRAL);
  const pattern = patternOf(player);
  const isHollow = pattern === "hollow" || pattern === "ringed";
  const line = Math.min(Math.max(radius / 4, 1.2), 3.5 * devicePixelRatio);
  outline(isHollow ? line / 3 : 0);
  context.lineJoin = "round";
  context.fillStyle = isHollow ? INK : colour;
  context.fill();
  context.strokeStyle = isHollow ? colour : INK;
  context.lineWidth = isHollow ? line : Math.min(radius / 8, 1);
  context.stroke();
  context.save();
  context.clip();
  context.fillStyle = "#ffffffc0";
  if (pattern === "half") context.fillRect(-x * 2, 0, x * 4, y * 2);
  context.restore();
  if (pattern === "ringed") {
    outline(radius * 0.45);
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

/** A picture with the unit in its middle. `radius` and `depth` are in the screen's own pixels. */
export function spriteOf(look: Look, player: number, radius: number, depth = radius): ImageBitmap {
  const x = Math.round(radius * 2) / 2;
  const y = Math.round(depth * 2) / 2;
  const key = (x * 2 ** 16 + y) * 64 + player;
  const known = look.sprites.get(key);
  if (known) return known;
  if (look.sprites.size >= MOST_SPRITES) look.sprites.clear();
  const side = (half: number): number => Math.ceil(half * (POLYGONS[look.shape]?.[1] ?? 1) + 2) * 2;
  const canvas = new OffscreenCanvas(side(x), side(y));
  const context = canvas.getContext("2d") as OffscreenCanvasRenderingContext2D;
  context.translate(canvas.width / 2, canvas.height / 2);
  paint(context, look, player, x, y);
  const sprite = canvas.transferToImageBitmap();
  look.sprites.set(key, sprite);
  return sprite;
}

const colourOf = ({ colour }: LookRule = {}): string | undefined =>
  colour && CSS.supports("color", colour) ? colour : undefined;

/** For what is no unit. */
const tokenOf = (look: LookRule | undefined, shape: string, colour: string): Look => ({
  rule: {},
  sprites: new Map(),
  shape: look?.shape ?? shape,
  glyph: look?.glyph ?? "",
  colour: colourOf(look) ?? colour,
});

export class Looks {
  private readonly looks = new Map<string, Look>();
  private readonly statuses = new Map<string, Look>();
  private readonly projectiles = new Map<string, Look>();
  private readonly statColours = new Map<string, string>();

  /** A type that the rules give no look gets one from its kind, its name and its place among them. */
  constructor(readonly rules: Rules) {
    const { units = {}, stats = {}, statuses = {}, weapons = {} } = rules;
    for (const [name, { look, absorbs }] of Object.entries(stats))
      this.statColours.set(name, colourOf(look) ?? (absorbs ? "#7fd8ff" : `hsl(${230 + (hueOf(name) % 90)} 85% 75%)`));
    for (const [name, { look }] of Object.entries(statuses))
      this.statuses.set(name, tokenOf(look, "diamond", `hsl(${hueOf(name)} 80% 70%)`));
    for (const [name, { projectile }] of Object.entries(weapons))
      this.projectiles.set(name, tokenOf(projectile?.look, "circle", "#fff3c4"));
    const shapes = ["circle", ...Object.keys(POLYGONS)];
    Object.entries(units).forEach(([type, rule], i) => {
      const isNode = rule.kind === "resource";
      const { shape, glyph } = rule.look ?? {};
      this.looks.set(type, {
        rule,
        sprites: new Map(),
        shape: shape ?? (rule.kind === "building" ? "square" : (shapes[i % shapes.length] as string)),
        glyph: glyph ?? (isNode ? "" : type.charAt(0)),
        colour: colourOf(rule.look) ?? (isNode ? `hsl(${hueOf(type)} 55% 62%)` : undefined),
      });
    });
  }

  of(type: string): Look {
    return this.looks.get(type) ?? UNKNOWN;
  }

  status(name: string): Look {
    return this.statuses.get(name) ?? UNKNOWN;
  }

  projectile(weapon: string): Look {
    return this.projectiles.get(weapon) ?? UNKNOWN;
  }

  /** Whether a stat has a most, for some type, and so a bar. */
  hasBar(name: string): boolean {
    const { stats = {}, units = {} } = this.rules;
    const { of, max, rate, absorbs } = stats[name] ?? {};
    const isBounded = (own?: number | { max?: number }): boolean =>
      typeof own === "number" ? Boolean(rate || absorbs) : own?.max !== undefined;
    return (
      of !== "players" && (max !== undefined || Object.values(units).some((type) => isBounded(type.stats?.[name])))
    );
  }

  statColour(name: string): string {
    return this.statColours.get(name) ?? NEUTRAL;
  }

  /** The first that one type has for another. A type that lists none is its own. */
  weapon(type: string, victim: string): Weapon {
    const own = this.of(type).rule;
    if (!own.weapons?.length) return { cooldown: own.cooldown, range: own.range };
    const { kind = "unit", tags = [], moves } = this.of(victim).rule;
    const fits = (name: string): boolean => [victim, kind, moves, ...tags].includes(name);
    const weapons = own.weapons.map((name) => this.rules.weapons?.[name] ?? {});
    const mayHit = ({ targets, spares }: Weapon): boolean =>
      (!targets?.length || targets.some(fits)) && !spares?.some(fits);
    return weapons.find(mayHit) ?? weapons[0] ?? {};
  }

  /** That of the nodes which yield it. */
  resourceColour(resource: string): string {
    for (const look of this.looks.values()) if (look.rule.yields === resource) return look.colour ?? NEUTRAL;
    return NEUTRAL;
  }
}
