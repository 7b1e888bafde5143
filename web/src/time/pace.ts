import { type Instant, SECOND } from "./instant";

/** The fastest passes a night of eight hours in half a minute. */
export const SPEEDS = [0.25, 1, 5, 20, 60, 300, 1000] as const;

/** A stretch in which no span began. `until` is null if none has begun since. */
export interface Gap {
  /** The end of the last span before it. */
  quietFrom: Instant;
  until: Instant | null;
}

// In seconds of watching, whatever the speed.
const LINGER = 2;
const LEAD_IN = 1;
const WORTH_SKIPPING = 5;

/** Where playback should jump to, or null if it should play on. */
export function skipTo(at: Instant, gap: Gap, speed: number, now: Instant): Instant | null {
  const second = SECOND * speed;
  const { quietFrom, until } = gap;
  if (at < quietFrom + LINGER * second) return null;
  // However near: at the speed of the clock, the present would never be reached.
  if (until === null || until > now) return now;
  return until - at > WORTH_SKIPPING * Math.max(second, SECOND) ? until - LEAD_IN * second : null;
}

export function nextSpeed(speed: number, direction: 1 | -1): number {
  return (
    (direction > 0 ? SPEEDS.find((each) => each > speed) : SPEEDS.findLast((each) => each < speed)) ?? speed
  );
}
