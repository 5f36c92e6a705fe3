import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { address, keptHere } from "../address";

export interface Size {
  width: number;
  height: number;
}

export function useSize(element: RefObject<Element>): Size {
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => {
      if (entry) setSize({ width: Math.round(entry.contentRect.width), height: Math.round(entry.contentRect.height) });
    });
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, []);
  return size;
}

/** For an element that Back returns to where it was scrolled, as soon as it has that much in it again. */
export function useKeptScroll<E extends Element>(): RefObject<E> {
  const host = useRef<E>(null);
  void address.value;
  const top = keptHere("scroll", 0);
  useLayoutEffect(() => {
    const element = host.current as E;
    const done = new AbortController();
    const wanted = top.peek();
    const note = (): void => {
      if (keptHere("scroll", 0) === top) top.value = element.scrollTop;
    };
    const settle = (): void => {
      growth.disconnect();
      // A scroll is told a frame late, and a click may have led away by then.
      for (const type of ["scroll", "click"]) element.addEventListener(type, note, { signal: done.signal });
    };
    const restore = (): void => {
      element.scrollTop = wanted;
      if (element.scrollTop >= wanted - 1) settle();
    };
    const growth = new MutationObserver(restore);
    growth.observe(element, { childList: true, subtree: true });
    for (const type of ["wheel", "pointerdown", "keydown"])
      element.addEventListener(type, settle, { signal: done.signal });
    restore();
    return () => {
      growth.disconnect();
      done.abort();
    };
  }, [top]);
  return host;
}

/** Sizes a canvas for the screen's pixels, and gives a context that counts in CSS pixels. */
export function prepareCanvas(canvas: HTMLCanvasElement, size: Size, alpha = true): CanvasRenderingContext2D {
  const width = Math.round(size.width * devicePixelRatio);
  const height = Math.round(size.height * devicePixelRatio);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext("2d", { alpha }) as CanvasRenderingContext2D;
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  return context;
}

/** Follows the pointer from a press until its release. */
export function drag(press: PointerEvent, move: (event: PointerEvent) => void, end?: (event: PointerEvent) => void) {
  const done = new AbortController();
  const { signal } = done;
  const release = (event: PointerEvent): void => {
    done.abort();
    end?.(event);
  };
  addEventListener("pointermove", move, { signal });
  addEventListener("pointerup", release, { signal });
  addEventListener("pointercancel", release, { signal });
  // A drag must not select text, but a press must still take the keyboard from a field.
  press.preventDefault();
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
}

/** Where the pointer is within an element. */
export function offsetIn(element: Element, event: MouseEvent): { x: number; y: number } {
  const box = element.getBoundingClientRect();
  return { x: event.clientX - box.left, y: event.clientY - box.top };
}

/** Calls `handle` for keys that no field or dialog has a use for. It returns whether it took the key. */
export function useKeys(handle: (event: KeyboardEvent) => boolean): void {
  const latest = useRef(handle);
  latest.current = handle;
  useLayoutEffect(() => {
    const listen = (event: KeyboardEvent): void => {
      const target = event.target as HTMLElement;
      if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
      if (target.closest("dialog") || (event.key === " " && target.matches("[type=checkbox]"))) return;
      if (target.closest("input:not([type=checkbox]), select, .editor")) {
        if (event.key === "Escape") (event.composedPath()[0] as HTMLElement).blur();
      } else if (latest.current(event)) event.preventDefault();
    };
    addEventListener("keydown", listen);
    return () => removeEventListener("keydown", listen);
  }, []);
}

/** An action that a button starts: whether it is under way, and why it last failed. It never runs twice at once. */
export function useAction(): { busy: boolean; error?: Error; run: (job: () => Promise<unknown>) => void } {
  const [state, setState] = useState<{ busy: boolean; error?: Error }>({ busy: false });
  const isRunning = useRef(false);
  const end = (error?: Error): void => {
    isRunning.current = false;
    setState({ busy: false, error });
  };
  const run = (job: () => Promise<unknown>): void => {
    if (isRunning.current) return;
    isRunning.current = true;
    setState({ busy: true });
    job().then(() => end(), end);
  };
  return { ...state, run };
}
