import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { type Look, Looks, spriteOf } from "./looks";

const TOKEN = new Looks({ units: { token: { look: { shape: "square", glyph: "" } } } });

interface Props {
  player: number;
  /** With these it shows a unit; without, the player's own colour and pattern. */
  looks?: Looks;
  type?: string;
  /** In place of a type's: that of a status or a projectile. */
  look?: Look;
  size?: number;
}

/** A unit or a player as the map draws it. */
export function Badge({ player, looks = TOKEN, type = "token", look = looks.of(type), size = 14 }: Props): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  const pixels = Math.round((size * devicePixelRatio) / 2) * 2;
  useLayoutEffect(() => {
    const sprite = spriteOf(look, player, pixels * 0.36);
    const context = canvas.current?.getContext("2d");
    context?.clearRect(0, 0, pixels, pixels);
    context?.drawImage(sprite, (pixels - sprite.width) / 2, (pixels - sprite.height) / 2);
  }, [look, player, pixels]);
  return <canvas class="badge" ref={canvas} width={pixels} height={pixels} style={{ width: size, height: size }} />;
}
