// The units, with their health, cargo and blows.
import type { Unit } from "../match/scene";
import type { Brush } from "./brush";
import type { Point } from "./camera";
import { playerColour, spriteOf } from "./looks";

const BLOW_TICKS = 6;
const HURT_TICKS = 3;

export const healthColour = (share: number): string => (share > 0.6 ? "#6fd48b" : share > 0.3 ? "#ffd166" : "#ff6b6b");

function drawBar({ context }: Brush, at: Point, radius: number, row: number, share: number, colour: string): void {
  const width = Math.round(Math.max(radius * 2, 8));
  const height = radius > 6 ? 3 : 2;
  const [x, y] = [Math.round(at.x - width / 2), Math.round(at.y - Math.min(radius * 1.4, radius + 4) - 4 - row * 4)];
  context.fillStyle = "#05070a";
  context.fillRect(x, y, width, height);
  context.fillStyle = colour;
  context.fillRect(x, y, Math.ceil(width * Math.min(share, 1)), height);
}

function drawUnit(brush: Brush, unit: Unit): void {
  const { context, looks } = brush;
  const at = brush.place(unit);
  const radius = brush.radius(unit);
  if (!brush.shows(at, radius * 2 + 8)) return;
  const look = looks.of(unit.type);
  const { rule } = look;
  const ratio = devicePixelRatio;
  const sprite = spriteOf(look, unit.player, radius * ratio);
  const side = sprite.width / ratio;
  const alpha = unit.site ? 0.4 : rule.amount ? 0.35 + 0.65 * Math.min(unit.amount / rule.amount, 1) : 1;
  if (alpha < 1) context.globalAlpha = alpha;
  // On whole pixels a sprite is copied, not resampled.
  const snap = (value: number): number => Math.round((value - side / 2) * ratio) / ratio;
  context.drawImage(sprite, snap(at.x), snap(at.y), side, side);
  if (alpha < 1) context.globalAlpha = 1;
}

/** What must stay visible in a crowd: wounds, progress and cargo. */
function drawSigns(brush: Brush, unit: Unit): void {
  const { context, looks, scene } = brush;
  const { rule } = looks.of(unit.type);
  if (!unit.load && !unit.site && unit.hp >= (rule.hp ?? 0)) return;
  const at = brush.place(unit);
  const radius = brush.radius(unit);
  if (!brush.shows(at, radius * 2 + 8)) return;
  if (!rule.size && unit.hurt_tick && scene.tick - unit.hurt_tick < HURT_TICKS)
    brush.stroke("#ffffffb0", 1, () => brush.circle(at, radius * 1.3));
  const isWounded = rule.hp !== undefined && unit.hp < rule.hp && (!unit.site || unit.hurt_tick > 0);
  if (isWounded) drawBar(brush, at, radius, 0, unit.hp / (rule.hp ?? 1), healthColour(unit.hp / (rule.hp ?? 1)));
  if (unit.site) drawBar(brush, at, radius, isWounded ? 1 : 0, unit.labour / unit.site, "#e6edf3");
  if (!unit.load) return;
  const crate = Math.max(Math.round(radius * 0.7), 3);
  const [x, y] = [Math.round(at.x + radius * 0.45), Math.round(at.y + radius * 0.3)];
  context.fillStyle = "#0d1117";
  context.fillRect(x - 1, y - 1, crate + 2, crate + 2);
  context.fillStyle = looks.resourceColour(unit.cargo);
  context.fillRect(x, y, crate, crate);
}

/** A blow shows for a few ticks as a line to the victim. Its tick is reckoned back from the cooldown. */
function drawBlow(brush: Brush, unit: Unit): void {
  const { scene, context } = brush;
  const victim = scene.units.get(unit.target);
  const { cooldown = 20, range = 0 } = brush.looks.of(unit.type).rule;
  const age = Math.max(scene.tick - (unit.ready_tick - cooldown), 0);
  if (!victim?.hp || age >= BLOW_TICKS) return;
  if (Math.hypot(victim.x - unit.x, victim.y - unit.y) > range + unit.radius + victim.radius + 2) return;
  context.globalAlpha = 1 - age / (BLOW_TICKS + 2);
  brush.stroke(playerColour(unit.player), 1.5, () => brush.line(brush.place(unit), brush.place(victim)));
  context.globalAlpha = 1;
}

export function drawUnits(brush: Brush): void {
  const { scene, looks } = brush;
  const mobile: Unit[] = [];
  for (const unit of scene.units.values()) {
    if ((looks.of(unit.type).rule.kind ?? "unit") === "unit") mobile.push(unit);
    else drawUnit(brush, unit);
  }
  for (const unit of scene.units.values()) if (unit.ready_tick > scene.tick) drawBlow(brush, unit);
  for (const unit of mobile) drawUnit(brush, unit);
  for (const unit of scene.units.values()) drawSigns(brush, unit);
}
