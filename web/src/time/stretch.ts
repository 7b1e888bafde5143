import {
  DAY,
  formatClock,
  formatDay,
  HOUR,
  type Instant,
  MILLISECOND,
  MINUTE,
  SECOND,
  startOfDay,
  toDate,
  toLocalText,
} from "./instant";

/** A part of time. `to` is the first instant after it. */
export interface Stretch {
  from: Instant;
  to: Instant;
}

/** All of history, with room on the left for the time before anything happened. */
export function wholeHistory(beganAt: Instant | null, now: Instant): Stretch {
  const began = Math.min(beganAt ?? now - MINUTE, now);
  return { from: began - Math.max(SECOND, Math.round((now - began) * 0.04)), to: now };
}

export function around(from: Instant, to: Instant): Stretch {
  const margin = Math.max(MILLISECOND, Math.round((to - from) * 0.08));
  return { from: from - margin, to: to + margin };
}

export function contains({ from, to }: Stretch, instant: Instant): boolean {
  return from <= instant && instant < to;
}

export function overlap(one: Stretch, other: Stretch): boolean {
  return one.from < other.to && other.from < one.to;
}

export function fractionAt({ from, to }: Stretch, instant: Instant): number {
  return Math.max(0, Math.min(1, (instant - from) / (to - from)));
}

/** Always within it. Rounded to the millisecond unless the stretch is so short that this would merge steps. */
export function instantAt({ from, to }: Stretch, fraction: number): Instant {
  const grain = to - from > 2 * SECOND ? MILLISECOND : 1;
  const instant = Math.round((from + (to - from) * fraction) / grain) * grain;
  return Math.max(from, Math.min(to - 1, instant));
}

const TICK_STEPS = [
  ...[0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100, 200, 500].map((count) => count * MILLISECOND),
  ...[SECOND, MINUTE].flatMap((unit) => [1, 2, 5, 10, 15, 30].map((count) => count * unit)),
  ...[1, 2, 3, 6, 12].map((count) => count * HOUR),
  ...[1, 2, 7, 14, 30, 90, 180, 365].map((count) => count * DAY),
];

/** At most `most` labelled instants, at round local times. */
export function ticks({ from, to }: Stretch, most: number): { at: Instant; label: string }[] {
  const least = (to - from) / Math.max(1, most);
  const step = TICK_STEPS.find((candidate) => candidate > least) ?? Math.ceil(least / DAY + 1) * DAY;
  const offset = toDate(from).getTimezoneOffset() * MINUTE;
  const found = [];
  for (let at = Math.ceil((from - offset) / step) * step + offset; at <= to; at += step) {
    // Summer time shifts midnight by an hour within a long stretch.
    const snapped = step >= DAY ? startOfDay(at + 2 * HOUR) : at;
    found.push({ at: snapped, label: tickLabel(snapped, step) });
  }
  return found;
}

function tickLabel(at: Instant, step: number): string {
  if (at === startOfDay(at)) return formatDay(at);
  if (step >= MINUTE) return formatClock(at).slice(0, 5);
  if (step >= SECOND) return formatClock(at);
  return toLocalText(at)
    .slice(11)
    .replace(/(\.\d*[1-9])0+$/, "$1");
}
