import { formatCount, formatDollars } from "../usage/figures";
import type { Budget, Setpoint } from "./reading";

type Unit = Setpoint["unit"];

export const STATUSES: Record<Setpoint["status"], string> = {
  MISSED: "Missed",
  MET: "Met",
  NO_EVIDENCE: "No evidence",
};

export const EFFECTS: Record<Budget["effect"], string> = {
  BLOCK: "Blocks",
  ASK: "Asks",
  WARN: "Warns",
  ALLOW: "Allows",
  EXPLAIN: "Explains",
};

function plain(number: number, digits: number): string {
  const precision = Math.abs(number) < 1 ? "maximumSignificantDigits" : "maximumFractionDigits";
  return number.toLocaleString("en", { [precision]: Math.abs(number) < 1 ? digits + 1 : digits });
}

export function formatFigure(value: number, unit: Unit, digits = unit === "SHARE" ? 1 : 2): string {
  if (unit === "SHARE") return `${plain(100 * value, digits)}%`;
  if (unit === "NUMBER") return plain(value, digits);
  return digits > 2 ? `$${plain(value, digits)}` : formatDollars(value);
}

/** With as many digits as it takes for a near miss not to read as the target itself. */
export function formatValue(value: number, { unit, target }: Pick<Setpoint, "unit" | "target">): string {
  const differs = (digits?: number) =>
    formatFigure(value, unit, digits) !== formatFigure(target, unit, digits);
  return formatFigure(value, unit, [undefined, 3, 5, 8].find(differs));
}

export function formatDifference(difference: number, unit: Unit): string {
  const size = formatFigure(Math.abs(difference), unit);
  return size.replace("%", size === "1%" ? " point" : " points");
}

export function tellTarget({ comparison, target, unit }: Setpoint): string {
  const exact = unit === "USD" && target === Number(target.toFixed(2)) ? undefined : 8;
  return `${comparison.replace(">=", "≥").replace("<=", "≤")} ${formatFigure(target, unit, exact)}`;
}

export function tellDrift({ drift, unit }: Setpoint): string | null {
  if (!drift) return drift === null ? null : "On target";
  return `${formatDifference(drift, unit)} ${drift > 0 ? "above" : "below"}`;
}

export function tellChange({ change, trend, unit, value }: Setpoint): string | null {
  if (change === null) return value === null ? null : "No evidence then";
  if (change === 0) return "Steady";
  return `${change > 0 ? "Up" : "Down"} ${formatDifference(change, unit)}, ${trend?.toLowerCase()}`;
}

export function tellWindow(seconds: number): string {
  return seconds % 86_400 ? formatCount(seconds / 3600, "hour") : formatCount(seconds / 86_400, "day");
}

/** Whom a rule is about. */
export function tellNames({ agent, action }: { agent: string; action: string }): string {
  const named = [agent !== "*" && `agent: ${agent}`, action !== "*" && `action: ${action}`];
  return named.filter(Boolean).join("; ") || "all agents and actions";
}
