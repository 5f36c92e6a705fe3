import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Looks, spriteOf } from "./looks";

const TOKEN = new Looks({ units: { token: { look: { shape: "square", glyph: "" } } } });

interface Props {
  player: number;
  /** With these it shows a unit; without, the player's own colour and pattern. */
  looks?: Looks;
  type?: string;
  size?: number;
}

/** A unit or a player as the map draws it. */
export function Badge({ player, looks = TOKEN, type = "token", size = 14 }: Props): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  const pixels = Math.round((size * devicePixelRatio) / 2) * 2;
  useLayoutEffect(() => {
    const sprite = spriteOf(looks.of(type), player, pixels * 0.36);
    const context = canvas.current?.getContext("2d");
    context?.clearRect(0, 0, pixels, pixels);
    context?.drawImage(sprite, (pixels - sprite.width) / 2, (pixels - sprite.height) / 2);
  }, [looks, type, player, pixels]);
  return <canvas class="badge" ref={canvas} width={pixels} height={pixels} style={{ width: size, height: size }} />;
}
