import { ask } from "../api/answers";
import type { Connection } from "../api/connection";
import { drift, go, place } from "../shell/navigation";
import { Store } from "../shell/store";
import { fromIso, type Instant, MILLISECOND, SECOND, toIso } from "./instant";
import { endOf, GapQuery } from "./neighbours";
import { type Gap, skipTo } from "./pace";

const TICK_MS = 100;
// After a stall, playback goes on from where it was.
const LONGEST_TICK_MS = 500;
const LOOK_AHEAD_EVERY_MS = 700;

export const playing = new Store(false);
export const speed = new Store(1);
/** The latest jump over a quiet stretch. */
export const skipped = new Store<{ length: number } | null>(null);

let stop: (() => void) | undefined;

export function pause(): void {
  stop?.();
  stop = undefined;
  playing.set(false);
}

/** Plays until the present, or until anything else moves the instant. It is one entry in the history. */
export function play(connection: Connection, skew: number): void {
  pause();
  const start = place.get().at;
  if (start === null) return;
  let at: Instant = start;
  let move = go;
  let ticked = performance.now();
  let gap: Gap | undefined;
  let looked = Number.NEGATIVE_INFINITY;

  async function lookAhead() {
    looked = Number.POSITIVE_INFINITY;
    const mind = (await ask(connection, GapQuery, { at: toIso(at + 1) }))?.mind;
    looked = performance.now();
    gap = mind && {
      quietFrom: mind.lastSpan ? endOf(mind.lastSpan) : Number.NEGATIVE_INFINITY,
      until: mind.firstSpan && fromIso(mind.firstSpan.startedAt),
    };
  }

  function tick() {
    const elapsed = Math.min(performance.now() - ticked, LONGEST_TICK_MS);
    ticked = performance.now();
    const now = Date.now() * MILLISECOND + skew;
    // With no span ahead, one may yet arrive.
    const known = gap?.until != null && at < gap.until;
    if (!known && ticked - looked > LOOK_AHEAD_EVERY_MS) void lookAhead();
    const target = gap ? skipTo(at, gap, speed.get(), now) : null;
    if (target !== null && target - at > SECOND) skipped.set({ length: target - at });
    at = target ?? at + Math.round(elapsed * speed.get()) * MILLISECOND;
    move({ at: at < now ? at : null });
    move = drift;
  }

  const timer = setInterval(tick, TICK_MS);
  const unsubscribe = place.subscribe(() => place.get().at === at || pause());
  document.addEventListener("visibilitychange", pause);
  stop = () => {
    clearInterval(timer);
    unsubscribe();
    document.removeEventListener("visibilitychange", pause);
  };
  playing.set(true);
}
