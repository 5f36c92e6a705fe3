// What runs by itself while a match is open: the playhead, and the watch for new ticks.
import { effect } from "@preact/signals";
import { connection, Problem } from "../api/client";
import { notifyError } from "../ui/notices";
import type { Session } from "./session";
import type { Side } from "./side";

const POLL_MS = { following: 100, running: 1000, over: 5000 };
const LONGEST_FRAME_S = 0.1;

export function runPlayhead({ playback, side }: Session): () => void {
  return effect(() => {
    if (!playback.direction.value) return;
    let before = performance.now();
    let request = requestAnimationFrame(function frame() {
      const now = performance.now();
      request = requestAnimationFrame(frame);
      playback.advance(Math.min((now - before) / 1000, LONGEST_FRAME_S), side.peek().ticksPerSecond);
      before = now;
    });
    return () => cancelAnimationFrame(request);
  });
}

/** A finished match is polled too, though seldom, so that a lost service or a deleted match is noticed. */
export function watchMatch({ playback }: Session, side: Side): () => void {
  return effect(() => {
    if (connection.value !== "open") return;
    const rest = POLL_MS[side.isOver.value ? "over" : playback.following.value ? "following" : "running"];
    let stopped = false;
    const poll = async (): Promise<void> => {
      if (!document.hidden)
        await side.refresh().catch((error: Error) => {
          stopped ||= error instanceof Problem && error.status === 404;
          notifyError(error);
        });
      if (!stopped) timer = setTimeout(poll, rest);
    };
    let timer = setTimeout(poll, rest);
    return () => {
      stopped = true;
      clearTimeout(timer);
    };
  });
}
