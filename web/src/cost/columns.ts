import { dayOf, startOf } from "../plain/period";

export type Grain = "day" | "month";

/** A day or a month, by its `Period`. */
export interface Column {
  key: string;
  /** In the order of `PARTS`; empty if nothing was called. */
  amounts: number[];
  calls: number;
  unpriced: number;
}

// A clock that was badly wrong can put one call decades from the rest.
const MOST_COLUMNS = 750;

export function daysBetween(first: string, last: string): number {
  return Math.round((Date.parse(last) - Date.parse(first)) / 86_400_000) + 1;
}

/** One column for each day or month from `first` to `last`, with or without spending; the latest, if too many. */
export function columnsOf(days: readonly Column[], first: string, last: string, grain: Grain): Column[] {
  const keyOf = (day: string) => (grain === "month" ? day.slice(0, 7) : day);
  const columns = new Map<string, Column>();
  for (let back = 0; back < MOST_COLUMNS; back++) {
    const key = keyOf(dayOf(startOf(keyOf(last), -back)));
    if (key < keyOf(first)) break;
    columns.set(key, { key, amounts: [], calls: 0, unpriced: 0 });
  }
  for (const day of days) {
    const column = columns.get(keyOf(day.key));
    if (!column) continue;
    column.amounts = day.amounts.map((amount, part) => amount + (column.amounts[part] ?? 0));
    column.calls += day.calls;
    column.unpriced += day.unpriced;
  }
  return [...columns.values()].reverse();
}

/** Round amounts from zero to the first that reaches `highest`, with as many decimals as their step needs. */
export function ticksUpTo(highest: number): { amount: number; label: string }[] {
  const rough = (highest || 1) / 4;
  const power = Math.floor(Math.log10(rough));
  const step = ([1, 2, 5].find((factor) => factor * 10 ** power >= rough) ?? 10) * 10 ** power;
  const digits = step >= 1 ? 0 : Math.max(2, -Math.floor(Math.log10(step) + 1e-9));
  return Array.from({ length: Math.ceil((highest || 1) / step - 1e-9) + 1 }, (_, index) => ({
    amount: index * step,
    label: `$${(index * step).toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits })}`,
  }));
}
