import { useSignalEffect } from "@preact/signals";
import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { useSession } from "../match/session";
import type { Side } from "../match/side";
import { drag, offsetIn, prepareCanvas } from "../ui/hooks";
import { playerColour } from "./looks";
import { GROUND } from "./terrain";

const SIDE = 112;

/** It shows only while part of the map is out of view. */
export function Minimap({ side }: { side: Side }): JSX.Element {
  const { camera } = useSession();
  const { terrain, span, seen } = side;
  const canvas = useRef<HTMLCanvasElement>(null);
  const scale = SIDE / Math.max(terrain.width, terrain.height);
  const size = { width: terrain.width * scale, height: terrain.height * scale };

  useSignalEffect(() => {
    void camera.view.value;
    const [from, to] = [
      camera.toWorld({ x: 0, y: 0 }),
      camera.toWorld({ x: camera.size.width, y: camera.size.height }),
    ];
    if (!canvas.current) return;
    canvas.current.hidden = from.x <= 0 && from.y <= 0 && to.x >= terrain.width && to.y >= terrain.height;
    if (canvas.current.hidden) return;
    const context = prepareCanvas(canvas.current, size);
    context.fillStyle = GROUND;
    context.fillRect(0, 0, size.width, size.height);
    context.drawImage(terrain.picture, 0, 0, size.width, size.height);
    for (const unit of seen.value.scene.value?.units.values() ?? []) {
      if (unit.holder) continue;
      const dot = (half: number): number => Math.max(Math.round(half * 2 * scale), 2);
      const [width, height] = [dot(unit.radius), dot(unit.depth || unit.radius)];
      context.fillStyle = (!unit.player && span.value.looks.of(unit.type).colour) || playerColour(unit.player);
      context.fillRect(Math.round(unit.x * scale - width / 2), Math.round(unit.y * scale - height / 2), width, height);
    }
    context.strokeStyle = "#e6edf3";
    context.strokeRect(from.x * scale, from.y * scale, (to.x - from.x) * scale, (to.y - from.y) * scale);
  });

  const look = (event: PointerEvent): void => {
    const { x, y } = offsetIn(canvas.current as Element, event);
    camera.tracking.value = false;
    camera.centre({ x: x / scale, y: y / scale });
  };
  const press = (event: PointerEvent): void => {
    look(event);
    drag(event, look);
  };
  return <canvas class="minimap" aria-label="Minimap" ref={canvas} style={size} onPointerDown={press} />;
}
