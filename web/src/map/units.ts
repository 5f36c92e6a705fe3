// The units from the ground up, with their blows and projectiles.
import type { Projectile, Unit } from "../match/scene";
import { clamp } from "../ui/format";
import type { Brush } from "./brush";
import { playerColour, SHADOW, spriteOf } from "./looks";
import { drawSigns } from "./signs";

const BLOW_TICKS = 6;
const TRAIL_TILES = 0.7;

/** `player` is its own, or SHADOW. */
function drawUnit(brush: Brush, unit: Unit, player = unit.player): void {
  const { context, looks } = brush;
  const at = brush.place(unit);
  const half = brush.half(unit);
  if (!brush.shows(at, Math.max(half.x, half.y) * 2 + 8)) return;
  const look = looks.of(unit.type);
  const { amount } = look.rule;
  const drop = player === SHADOW ? Math.max(brush.scale * 0.5, 4) : 0;
  const alpha = unit.site || unit.hidden ? 0.4 : amount ? 0.35 + 0.65 * Math.min(unit.amount / amount, 1) : 1;
  if (alpha < 1) context.globalAlpha = alpha;
  const sprite = spriteOf(look, player, half.x * brush.ratio, half.y * brush.ratio);
  brush.stamp(sprite, { x: at.x + drop * 0.6, y: at.y + drop });
  if (alpha < 1) context.globalAlpha = 1;
  if (unit.hidden && !drop) brush.stroke(playerColour(player), 1, () => brush.surround(unit, 0), [2, 2]);
}

/** A blow shows for a few ticks as a line to the victim. Its tick is reckoned back from the cooldown. */
function drawBlow(brush: Brush, unit: Unit): void {
  const { scene, context } = brush;
  const victim = scene.units.get(unit.target);
  if (!victim?.hp || victim.holder) return;
  const { cooldown = 20, range = 0, projectile } = brush.looks.weapon(unit.type, victim.type);
  const age = Math.max(scene.tick - (unit.ready_tick - cooldown), 0);
  const bodies = unit.radius + Math.max(victim.radius, victim.depth);
  if (projectile || age >= BLOW_TICKS || Math.hypot(victim.x - unit.x, victim.y - unit.y) > range + bodies + 2) return;
  context.globalAlpha = 1 - age / (BLOW_TICKS + 2);
  brush.stroke(playerColour(unit.player), 1.5, () => brush.line(brush.place(unit), brush.place(victim)));
  context.globalAlpha = 1;
}

/** Its weapon's look, turned the way that it flies, with a trail in its player's colour. */
function drawProjectile(brush: Brush, shot: Projectile): void {
  const at = brush.place(shot);
  const radius = clamp(brush.scale / 7, 2, 7);
  const trail = Math.max(TRAIL_TILES * brush.scale, 7);
  if (!brush.shows(at, trail)) return;
  const [dx, dy] = [shot.x - shot.lastX, shot.y - shot.lastY];
  const back = trail / (Math.hypot(dx, dy) || 1);
  const tail = { x: at.x - dx * back, y: at.y - dy * back };
  brush.stroke(`${playerColour(shot.player)}a0`, radius * 0.7, () => brush.line(tail, at));
  brush.context.save();
  brush.context.translate(at.x, at.y);
  brush.context.rotate(Math.atan2(dx, -dy));
  brush.stamp(spriteOf(brush.looks.projectile(shot.weapon), 0, radius * brush.ratio), { x: 0, y: 0 });
  brush.context.restore();
}

export function drawUnits(brush: Brush): void {
  const { scene, looks } = brush;
  const [fixed, walkers, flyers]: [Unit[], Unit[], Unit[]] = [[], [], []];
  const aboard = new Map<number, number>();
  for (const unit of scene.units.values()) {
    if (unit.holder) aboard.set(unit.holder, (aboard.get(unit.holder) ?? 0) + 1);
    else if (unit.aloft) flyers.push(unit);
    else ((looks.of(unit.type).rule.kind ?? "unit") === "unit" ? walkers : fixed).push(unit);
  }
  for (const unit of fixed) drawUnit(brush, unit);
  for (const unit of scene.units.values()) if (unit.ready_tick > scene.tick && !unit.holder) drawBlow(brush, unit);
  for (const unit of walkers) drawUnit(brush, unit);
  for (const unit of flyers) drawUnit(brush, unit, SHADOW);
  for (const unit of flyers) drawUnit(brush, unit);
  for (const layer of [fixed, walkers, flyers])
    for (const unit of layer) drawSigns(brush, unit, aboard.get(unit.id) ?? 0);
  for (const shot of scene.projectiles.values()) drawProjectile(brush, shot);
}
