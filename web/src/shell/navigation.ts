import { type Place, readPlace, writePlace } from "./place";
import { Store } from "./store";

const GESTURE_MS = 1000;
// Browsers refuse history writes at the rate of a drag.
const WRITE_DELAY_MS = 120;

export const place = new Store<Place>(readPlace(location.search));

let lastGlide = Number.NEGATIVE_INFINITY;
let pendingWrite: ReturnType<typeof setTimeout> | undefined;

addEventListener("popstate", () => {
  endGesture();
  place.set(readPlace(location.search));
});

/** Moves to a place that Back returns from. */
export function go(change: Partial<Place>): void {
  const next = { ...place.get(), ...change };
  if (address(next) === address(place.get())) return;
  if (pendingWrite !== undefined) write();
  endGesture();
  history.pushState(null, "", address(next));
  place.set(next);
}

/** Moves as one step of a drag or a held key. The whole gesture is one entry in the history. */
export function glide(change: Partial<Place>): void {
  const before = place.get();
  if (performance.now() - lastGlide > GESTURE_MS) {
    go(change);
    if (place.get() === before) return;
  } else {
    place.set({ ...before, ...change });
    clearTimeout(pendingWrite);
    pendingWrite = setTimeout(write, WRITE_DELAY_MS);
  }
  lastGlide = performance.now();
}

function address(target: Place): string {
  return location.pathname + writePlace(target);
}

function write(): void {
  clearTimeout(pendingWrite);
  pendingWrite = undefined;
  history.replaceState(null, "", address(place.get()));
}

function endGesture(): void {
  clearTimeout(pendingWrite);
  pendingWrite = undefined;
  lastGlide = Number.NEGATIVE_INFINITY;
}
