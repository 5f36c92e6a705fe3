// The layers that cover the whole map: terrain and fog.
import { prepareCanvas } from "../ui/hooks";
import type { Brush } from "./brush";
import { GROUND, type Terrain } from "./terrain";

const VOID = "#0d1117";

function paintGround(context: CanvasRenderingContext2D, brush: Brush, terrain: Terrain): void {
  const { size, scale } = brush;
  const corner = brush.pixel({ x: 0, y: 0 });
  const [width, height] = [terrain.width * scale, terrain.height * scale];
  context.fillStyle = VOID;
  context.fillRect(0, 0, size.width, size.height);
  context.fillStyle = GROUND;
  context.fillRect(corner.x, corner.y, width, height);

  const tiles = 8 ** Math.max(Math.ceil(Math.log(16 / scale) / Math.log(8)), 0);
  context.fillStyle = "#202832";
  for (let x = corner.x; x < Math.min(corner.x + width, size.width); x += tiles * scale)
    if (x >= 0) context.fillRect(Math.round(x), corner.y, 1, height);
  for (let y = corner.y; y < Math.min(corner.y + height, size.height); y += tiles * scale)
    if (y >= 0) context.fillRect(corner.x, Math.round(y), width, 1);

  context.imageSmoothingEnabled = scale < 1;
  context.drawImage(terrain.picture, corner.x, corner.y, width, height);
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

/** Shades what a player's units do not see. The veil is drawn small, which is quick and softens its edge. */
export function drawFog(brush: Brush, player: number): void {
  veil.width = Math.ceil(brush.size.width / VEIL_PIXEL);
  veil.height = Math.ceil(brush.size.height / VEIL_PIXEL);
  const context = veil.getContext("2d") as CanvasRenderingContext2D;
  context.fillStyle = `${VOID}a8`;
  context.fillRect(0, 0, veil.width, veil.height);
  context.globalCompositeOperation = "destination-out";
  context.fillStyle = "#000";
  for (const unit of brush.scene.units.values()) {
    if (unit.player !== player) continue;
    const at = brush.place(unit);
    if (!brush.shows(at, unit.sight * brush.scale)) continue;
    context.beginPath();
    context.arc(at.x / VEIL_PIXEL, at.y / VEIL_PIXEL, (unit.sight * brush.scale) / VEIL_PIXEL, 0, 7);
    context.fill();
  }
  brush.context.drawImage(veil, 0, 0, veil.width * VEIL_PIXEL, veil.height * VEIL_PIXEL);
}
