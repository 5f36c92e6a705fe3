// The canvas of a map: its size, its mouse, and when it is drawn.
import { effect } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { type Size, useSize } from "../ui/hooks";
import { IconButton } from "../ui/icon";
import type { Pointer } from "./pointer";

interface Props {
  label: string;
  pointer: Pointer;
  isAiming: boolean;
  /** Reads every signal that the picture depends on, and returns the way to draw it. */
  plan: (canvas: HTMLCanvasElement, size: Size) => () => void;
  /** What floats over it. */
  children?: ComponentChildren;
}

export function MapCanvas({ label, pointer, isAiming, plan, children }: Props): JSX.Element {
  const { camera } = pointer.board;
  const canvas = useRef<HTMLCanvasElement>(null);
  const size = useSize(canvas);

  useLayoutEffect(() => {
    if (!canvas.current || !size.width || !size.height) return;
    const element = canvas.current;
    camera.resize(size);
    let draw: (() => void) | null = null;
    let request = 0;
    // However many changes come, the map is drawn once a frame.
    const stop = effect(() => {
      draw = plan(element, size);
      request ||= requestAnimationFrame(() => {
        request = 0;
        draw?.();
      });
    });
    return () => {
      stop();
      cancelAnimationFrame(request);
    };
  }, [size, pointer]);

  return (
    <div class="ground">
      <canvas
        ref={canvas}
        aria-label={label}
        class={isAiming ? "aiming" : ""}
        onPointerDown={pointer.press}
        onPointerMove={pointer.move}
        onPointerLeave={pointer.leave}
        onWheel={pointer.wheel}
        onContextMenu={(event) => event.preventDefault()}
      />
      {children}
      <IconButton icon="fit" label="Fit the map" keys="F" onClick={() => camera.fit()} />
    </div>
  );
}
