/** Whole microseconds since 1970. A `Date` would round a short span away. */
export type Instant = number;

export const MILLISECOND = 1000;
export const SECOND = 1000 * MILLISECOND;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

const PATTERN = /^(\d{4}-\d\d-\d\d)(?:[T ]+(\d\d:\d\d)(?::(\d\d)(?:[.,](\d+))?)?\s*(Z|[+-]\d\d:\d\d)?)?$/i;

/** Reads ISO 8601, with a space for the T if wanted. Without an offset the time is local. */
export function parseInstant(text: string): Instant | null {
  const match = PATTERN.exec(text.trim());
  if (!match) return null;
  const [, day = "", minute = "00:00", second = "00", fraction = "", offset = ""] = match;
  const ms = Date.parse(`${day}T${minute}:${second}${offset.toUpperCase()}`);
  // Date.parse rolls 30 February over into March.
  if (Number.isNaN(ms) || new Date(day).toISOString().slice(0, 10) !== day) return null;
  return ms * MILLISECOND + Number(fraction.padEnd(6, "0").slice(0, 6));
}

/** Reads a `DateTime` that the server sent. */
export function fromIso(text: string): Instant {
  const instant = parseInstant(text);
  if (instant === null) throw new Error(`Not an instant: ${text}`);
  return instant;
}

export function toIso(instant: Instant): string {
  return `${toDate(instant).toISOString().slice(0, 19)}${fractionOf(instant)}Z`;
}

/** Local time, in the form that `parseInstant` reads back. */
export function toLocalText(instant: Instant): string {
  const date = toDate(instant);
  const day = `${pad(date.getFullYear(), 4)}-${pad(date.getMonth() + 1)}-${pad(date.getDate())}`;
  return `${day} ${formatClock(instant)}${fractionOf(instant)}`;
}

export function formatClock(instant: Instant): string {
  const date = toDate(instant);
  return `${pad(date.getHours())}:${pad(date.getMinutes())}:${pad(date.getSeconds())}`;
}

export function formatDay(instant: Instant): string {
  const date = toDate(instant);
  const year = date.getFullYear() === new Date().getFullYear() ? undefined : "numeric";
  return formatDate(date, { year, month: "short", day: "numeric" });
}

const formats = new Map<string, Intl.DateTimeFormat>();

/** As `toLocaleDateString`, which sets up a formatter for every call and is slow. */
export function formatDate(date: Date, form: Intl.DateTimeFormatOptions): string {
  // A formatter keeps the zone that it was made in, and a laptop can leave that zone.
  const key = `${date.getTimezoneOffset()} ${JSON.stringify(form)}`;
  const format = formats.get(key) ?? new Intl.DateTimeFormat(undefined, { hourCycle: "h23", ...form });
  formats.set(key, format);
  return format.format(date);
}

/** The time of day, and the day too unless it is today. */
export function formatMoment(instant: Instant): string {
  const today = startOfDay(instant) === startOfDay(Date.now() * MILLISECOND);
  return today ? formatClock(instant) : `${formatDay(instant)} ${formatClock(instant)}`;
}

export function formatDuration(ms: number): string {
  if (ms === 0) return "0 ms";
  if (ms < 0.9995) return `${Math.round(ms * 1000)} µs`;
  if (ms < 999.5) return `${Number(ms.toPrecision(3))} ms`;
  if (ms < 59_950) return `${Number((ms / 1000).toPrecision(3))} s`;
  const seconds = Math.round(ms / 1000);
  const both = (large: number, unit: string, small: number, part: string) =>
    `${Math.floor(large)} ${unit}${Math.floor(small) ? ` ${Math.floor(small)} ${part}` : ""}`;
  if (seconds < 3600) return both(seconds / 60, "min", seconds % 60, "s");
  if (seconds < 86_400) return both(seconds / 3600, "h", (seconds / 60) % 60, "min");
  return both(seconds / 86_400, "d", (seconds / 3600) % 24, "h");
}

export function startOfDay(instant: Instant): Instant {
  return toDate(instant).setHours(0, 0, 0, 0) * MILLISECOND;
}

export function toDate(instant: Instant): Date {
  return new Date(Math.floor(instant / MILLISECOND));
}

function fractionOf(instant: Instant): string {
  const micros = ((instant % SECOND) + SECOND) % SECOND;
  return micros === 0 ? "" : `.${pad(micros, 6).replace(/000$/, "")}`;
}

function pad(value: number, digits = 2): string {
  return String(value).padStart(digits, "0");
}
