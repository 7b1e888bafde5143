import { type Place, readPlace, writePlace } from "./place";
import { Store } from "./store";

const GESTURE_MS = 1000;
// Browsers refuse history writes at the rate of a drag.
const WRITE_EVERY_MS = 350;

export const place = new Store<Place>(readPlace(location.search));

let lastGlide = Number.NEGATIVE_INFINITY;
let lastWrite = Number.NEGATIVE_INFINITY;
let pendingWrite: ReturnType<typeof setTimeout> | undefined;
let kept: unknown = history.state;

addEventListener("popstate", ({ state }) => {
  endGesture();
  kept = state;
  place.set(readPlace(location.search));
});

/** Moves to a place that Back returns from. */
export function go(change: Partial<Place>): void {
  const next = { ...place.get(), ...change };
  if (address(next) === address(place.get())) return;
  if (pendingWrite !== undefined) write();
  endGesture();
  history.pushState(kept, "", address(next));
  place.set(next);
}

/** Moves as one step of a drag or a held key. The whole gesture is one entry in the history. */
export function glide(change: Partial<Place>): void {
  const before = place.get();
  if (performance.now() - lastGlide > GESTURE_MS) {
    go(change);
    if (place.get() === before) return;
  } else drift(change);
  lastGlide = performance.now();
}

/** Moves within the current entry of the history, as playback does. */
export function drift(change: Partial<Place>): void {
  pendingWrite ??= setTimeout(write, Math.max(0, lastWrite + WRITE_EVERY_MS - performance.now()));
  place.set({ ...place.get(), ...change });
}

/** Has the history hold something that Back should restore, but that a shared link does not need. */
export function keep(state: unknown): void {
  kept = state;
  if (pendingWrite === undefined) write();
}

function address(target: Place): string {
  return location.pathname + writePlace(target);
}

function write(): void {
  clearTimeout(pendingWrite);
  pendingWrite = undefined;
  lastWrite = performance.now();
  history.replaceState(kept, "", address(place.get()));
}

function endGesture(): void {
  clearTimeout(pendingWrite);
  pendingWrite = undefined;
  lastGlide = Number.NEGATIVE_INFINITY;
}
