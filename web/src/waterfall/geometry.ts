export const ROW_HEIGHT = 28;
const OVERSCAN = 8;

interface Named {
  id: string;
}

interface Timed {
  offsetMs: number;
  durationMs: number;
}

/** The rows worth having in the document: those in view and a few beyond, for a fast wheel. */
export function visibleRows(count: number, scrollTop: number, height: number): [from: number, to: number] {
  const top = Math.max(0, Math.min(scrollTop, count * ROW_HEIGHT - height));
  return [
    Math.max(0, Math.floor(top / ROW_HEIGHT) - OVERSCAN),
    Math.min(count, Math.ceil((top + height) / ROW_HEIGHT) + OVERSCAN),
  ];
}

/** The least scrolling that shows a row. One that is far off comes to the middle. */
export function scrollToShow(index: number, scrollTop: number, height: number): number {
  const top = index * ROW_HEIGHT;
  const nearest = Math.min(top, Math.max(scrollTop, top + ROW_HEIGHT - height));
  return Math.abs(nearest - scrollTop) > height ? Math.max(0, top - (height - ROW_HEIGHT) / 2) : nearest;
}

/** The scroll position that keeps the top row where it is when rows come or go above it. */
export function scrollToKeep(before: readonly Named[], after: readonly Named[], scrollTop: number): number {
  const was = Math.floor(scrollTop / ROW_HEIGHT);
  const is = scrollTop > 0 ? after.findIndex((row) => row.id === before[was]?.id) : -1;
  return is < 0 ? scrollTop : scrollTop + (is - was) * ROW_HEIGHT;
}

/** A span can outlast its trace's root, and must still fit. */
export function axisLength(traceMs: number, spans: readonly Timed[]): number {
  return spans.reduce((ms, span) => Math.max(ms, span.offsetMs + span.durationMs), Math.max(0.001, traceMs));
}

/** The stretch of the trace that the lane shows. */
export type Axis = Timed;

/** The stretch that these spans fill, unless they take no time. */
export function axisAround(spans: readonly Timed[]): Axis | null {
  const offsetMs = Math.min(...spans.map((span) => span.offsetMs));
  const durationMs = Math.max(...spans.map((span) => span.offsetMs + span.durationMs)) - offsetMs;
  return durationMs > 0 ? { offsetMs, durationMs } : null;
}

/** In per cent of the axis. */
export function bar({ offsetMs, durationMs }: Timed, axis: Axis): { left: number; width: number } {
  const within = (ms: number) => Math.max(0, Math.min(100, ((ms - axis.offsetMs) / axis.durationMs) * 100));
  const left = within(offsetMs);
  return { left, width: Math.max(0, within(offsetMs + durationMs) - left) };
}

const CLOCK_STEPS_MS = [15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21_600, 43_200, 86_400].map(
  (seconds) => seconds * 1000,
);

/** Round offsets from zero, at most `most` of them, each with room for a label before the axis ends. */
export function axisTicks(axisMs: number, most: number): number[] {
  const least = axisMs / Math.max(1, most);
  const decimal = (value: number) => {
    const power = 10 ** Math.floor(Math.log10(value));
    return ([1, 2, 5].find((factor) => factor * power >= value) ?? 10) * power;
  };
  const step =
    least <= 10_000
      ? decimal(least)
      : (CLOCK_STEPS_MS.find((candidate) => candidate >= least) ?? decimal(least / 86_400_000) * 86_400_000);
  return Array.from({ length: Math.floor((axisMs - least * 0.7) / step) + 1 }, (_, index) => index * step);
}
