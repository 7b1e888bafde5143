import { formatClock, formatDate, HOUR, type Instant, MILLISECOND, MINUTE, toDate } from "./instant";
import { around, contains, type Stretch, wholeHistory } from "./stretch";

export const CALENDAR = ["ALL", "YEAR", "MONTH", "DAY", "HOUR"] as const;
export type CalendarLevel = (typeof CALENDAR)[number];

/** What the navigator has drilled into. It lists the level below, and the scrubber spans it. */
export type Scope = Stretch & ({ level: CalendarLevel } | { level: "MILESTONE"; id: string; label: string });

export const BELOW = {
  ALL: "YEAR",
  YEAR: "MONTH",
  MONTH: "DAY",
  DAY: "HOUR",
  HOUR: "MILESTONE",
  MILESTONE: "MICRO_STEP",
} as const;

/** The period of the local calendar that holds an instant. */
export function periodAt(level: CalendarLevel, instant: Instant): Scope {
  if (level === "ALL") return { level, from: Number.MIN_SAFE_INTEGER, to: Number.MAX_SAFE_INTEGER };
  const date = toDate(instant);
  if (level === "HOUR") {
    // Not by the clock's reading, which comes twice when summer time ends.
    const offset = date.getTimezoneOffset() * MINUTE;
    const from = Math.floor((instant - offset) / HOUR) * HOUR + offset;
    return { level, from, to: from + HOUR };
  }
  const [year, month, day] = [date.getFullYear(), date.getMonth(), date.getDate()];
  const start = (later: number) => {
    if (level === "YEAR") return new Date(year + later, 0);
    return level === "MONTH" ? new Date(year, month + later) : new Date(year, month, day + later);
  };
  return { level, from: start(0).getTime() * MILLISECOND, to: start(1).getTime() * MILLISECOND };
}

/** The same scope while it holds the instant, or else the one at its level that does. */
export function following(scope: Scope, instant: Instant): Scope {
  if (scope.level !== "MILESTONE") return contains(scope, instant) ? scope : periodAt(scope.level, instant);
  return contains(around(scope.from, scope.to), instant) ? scope : periodAt("HOUR", instant);
}

/** From all time down to the scope itself. */
export function pathTo(scope: Scope): Scope[] {
  const above = scope.level === "MILESTONE" ? CALENDAR : CALENDAR.slice(0, CALENDAR.indexOf(scope.level));
  return [...above.map((level) => periodAt(level, scope.from)), scope];
}

/** Its rows are spans, which are stepped through, and not periods, which are scrubbed. */
export function isFine({ level }: Scope): boolean {
  return level === "HOUR" || level === "MILESTONE";
}

/** The part of it that can be scrubbed: nothing that is still to come. */
export function extentOf(scope: Scope, beganAt: Instant | null, now: Instant): Stretch {
  if (scope.level === "ALL") return wholeHistory(beganAt, now);
  const { from, to } = scope.level === "MILESTONE" ? around(scope.from, scope.to) : scope;
  return { from, to: from < now ? Math.min(to, now) : to };
}

export function nameOf(scope: Scope): string {
  const written = (form: Intl.DateTimeFormatOptions) => formatDate(toDate(scope.from), form);
  switch (scope.level) {
    case "ALL":
      return "All";
    case "YEAR":
      return written({ year: "numeric" });
    case "MONTH":
      return written({ month: "short" });
    case "DAY":
      return `${written({ weekday: "short" })} ${toDate(scope.from).getDate()}`;
    case "HOUR":
      return formatClock(scope.from).slice(0, 5);
    case "MILESTONE":
      return scope.label;
  }
}
