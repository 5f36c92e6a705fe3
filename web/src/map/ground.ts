// The layers that cover the whole map: terrain and fog.
import type { Unit } from "../match/scene";
import { groupBy } from "../ui/format";
import { prepareCanvas } from "../ui/hooks";
import { type Brush, blended } from "./brush";
import { GROUND, type Terrain } from "./terrain";

const VOID = "#0d1117";

/** Pixels to a tile, from which the glyphs of the ground are drawn. */
const GLYPH_SCALE = 14;

function paintGlyphs(context: CanvasRenderingContext2D, brush: Brush, terrain: Terrain): void {
  const { size, scale } = brush;
  if (scale < GLYPH_SCALE || !terrain.kinds.some(({ rule }) => rule.look?.glyph)) return;
  const corner = brush.pixel({ x: 0, y: 0 });
  Object.assign(context, {
    font: `${scale * 0.6}px system-ui, sans-serif`,
    textAlign: "center",
    textBaseline: "middle",
  });
  context.fillStyle = "#ffffff28";
  for (let y = Math.floor(-corner.y / scale); corner.y + y * scale < size.height; y++)
    for (let x = Math.floor(-corner.x / scale); corner.x + x * scale < size.width; x++) {
      const glyph = terrain.kindAt(x, y)?.rule.look?.glyph;
      if (glyph) context.fillText(glyph, corner.x + (x + 0.5) * scale, corner.y + (y + 0.5) * scale, scale);
    }
}

/** Each step up has a light rim, and throws a shadow on the ground below it. */
function paintHeights(context: CanvasRenderingContext2D, brush: Brush, terrain: Terrain): void {
  const { scale } = brush;
  const corner = brush.pixel({ x: 0, y: 0 });
  const whole = new Path2D();
  whole.rect(0, 0, terrain.width, terrain.height);
  const drop = Math.max(0.35, 2.5 / scale);
  context.save();
  context.transform(scale, 0, 0, scale, corner.x, corner.y);
  context.clip(whole);
  for (const contour of terrain.contours.values()) {
    const below = new Path2D(whole);
    below.addPath(contour);
    context.save();
    context.clip(below, "evenodd");
    context.translate(drop * 0.6, drop);
    context.fillStyle = "#00000070";
    context.fill(contour);
    context.restore();
    context.strokeStyle = "#ffffff50";
    context.lineWidth = 1 / scale;
    context.stroke(contour);
  }
  context.restore();
}

function paintGround(context: CanvasRenderingContext2D, brush: Brush, terrain: Terrain): void {
  const { size, scale } = brush;
  const corner = brush.pixel({ x: 0, y: 0 });
  const [width, height] = [terrain.width * scale, terrain.height * scale];
  context.fillStyle = VOID;
  context.fillRect(0, 0, size.width, size.height);
  context.fillStyle = GROUND;
  context.fillRect(corner.x, corner.y, width, height);
  context.imageSmoothingEnabled = scale < 1;
  context.drawImage(terrain.picture, corner.x, corner.y, width, height);

  const tiles = 8 ** Math.max(Math.ceil(Math.log(16 / scale) / Math.log(8)), 0);
  context.fillStyle = "#ffffff07";
  for (let x = corner.x; x < Math.min(corner.x + width, size.width); x += tiles * scale)
    if (x >= 0) context.fillRect(Math.round(x), corner.y, 1, height);
  for (let y = corner.y; y < Math.min(corner.y + height, size.height); y += tiles * scale)
    if (y >= 0) context.fillRect(corner.x, Math.round(y), width, 1);

  paintGlyphs(context, brush, terrain);
  paintHeights(context, brush, terrain);
}

const backdrops = new WeakMap<Terrain, { canvas: HTMLCanvasElement; key: string }>();

/** The ground is painted again only when the camera has moved. */
export function drawGround(brush: Brush, terrain: Terrain): void {
  const key = JSON.stringify([brush.pixel({ x: 0, y: 0 }), brush.scale, brush.size, devicePixelRatio]);
  const { canvas = document.createElement("canvas"), key: painted } = backdrops.get(terrain) ?? {};
  if (key !== painted) paintGround(prepareCanvas(canvas, brush.size, false), brush, terrain);
  backdrops.set(terrain, { canvas, key });
  brush.context.drawImage(canvas, 0, 0, canvas.width / devicePixelRatio, canvas.height / devicePixelRatio);
}

const veil = document.createElement("canvas");
const VEIL_PIXEL = 4;

/**
 * Shades what the units of a team do not see. The veil is drawn small, which is quick and softens its edge. From the
 * lowest viewers up, their sight is marked and the ground above them is wiped again.
 */
export function drawFog(brush: Brush, terrain: Terrain, team: number[]): void {
  veil.width = Math.ceil(brush.size.width / VEIL_PIXEL);
  veil.height = Math.ceil(brush.size.height / VEIL_PIXEL);
  const context = veil.getContext("2d") as CanvasRenderingContext2D;
  const [corner, scale] = [brush.pixel({ x: 0, y: 0 }), brush.scale / VEIL_PIXEL];
  const sees = (unit: Unit): boolean => team.includes(unit.player) && !unit.holder && !unit.plan;
  const levels = groupBy([...brush.scene.units.values()].filter(sees), (unit) => (unit.aloft ? Infinity : unit.height));
  context.setTransform(scale, 0, 0, scale, corner.x / VEIL_PIXEL, corner.y / VEIL_PIXEL);
  for (const [level, viewers] of [...levels].sort(([a], [b]) => a - b)) {
    context.globalCompositeOperation = "source-over";
    for (const unit of viewers) {
      if (!brush.shows(brush.place(unit), unit.sight * brush.scale)) continue;
      const { x, y } = blended(unit, brush.blend);
      context.beginPath();
      context.arc(x, y, unit.sight, 0, 7);
      context.fill();
    }
    const above = terrain.contours.get(level);
    context.globalCompositeOperation = "destination-out";
    if (above) context.fill(above);
  }
  context.resetTransform();
  context.globalCompositeOperation = "source-out";
  context.fillStyle = `${VOID}a8`;
  context.fillRect(0, 0, veil.width, veil.height);
  brush.context.drawImage(veil, 0, 0, veil.width * VEIL_PIXEL, veil.height * VEIL_PIXEL);
}
