import { type Instant, toDate } from "../time/instant";

/** Empty for all time; a count of days up to the one in view, as `7d`; a month, `2026-03`; or a day, `2026-03-01`. */
export type Period = string;

export const ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;

export const RECENT: Period[] = ["1d", "7d", "30d", "90d"];

export function isPeriod(text: string): boolean {
  return /^([1-9]\d{0,3}d|[1-9]\d{3}-(0[1-9]|1[0-2])(-(0[1-9]|[12]\d|3[01]))?)?$/.test(text);
}

export function dayOf(date: Date): string {
  const two = (value: number) => String(value).padStart(2, "0");
  return `${date.getFullYear()}-${two(date.getMonth() + 1)}-${two(date.getDate())}`;
}

export function todayAt(at: Instant | null): string {
  return dayOf(at === null ? new Date() : toDate(at));
}

/** Local midnight at the start of a day or a month, `steps` of them later. The calendar counts, as days differ in length. */
export function startOf(key: string, steps = 0): Date {
  const [year = 0, month = 1, day] = key.split("-").map(Number);
  return day ? new Date(year, month - 1, day + steps) : new Date(year, month - 1 + steps, 1);
}

export function boundsOf(period: Period, today: string): { since?: string; until?: string } {
  if (!period) return {};
  if (period.endsWith("d")) return { since: startOf(today, 1 - Number.parseInt(period, 10)).toISOString() };
  return { since: startOf(period).toISOString(), until: startOf(period, 1).toISOString() };
}

export function namePeriod(period: Period): string {
  if (!period) return "All time";
  if (period === "1d") return "Today";
  if (period.endsWith("d")) return `Last ${Number.parseInt(period, 10)} days`;
  const parts: Intl.DateTimeFormatOptions =
    period.length > 7 ? { weekday: "short", day: "numeric", month: "short" } : { month: "long" };
  return startOf(period).toLocaleDateString(undefined, { ...parts, year: "numeric" });
}
