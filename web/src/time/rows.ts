import { MEDITATION } from "../reef/reflection";
import { keyOf, type Selected } from "../shell/selected";
import type { Kind } from "../waterfall/outline";
import type { Instant } from "./instant";
import type { BELOW } from "./scope";
import { contains, overlap, type Stretch } from "./stretch";

/** A period, a milestone or a micro-step, as the navigator lists it. */
export interface Row extends Stretch {
  id: string;
  level: (typeof BELOW)[keyof typeof BELOW];
  label: string;
  summary: string;
  spans: number;
  errors: number;
  /** From 0 to 1, beside the busiest of its list. */
  heat: number;
  /** Whose span it is, or who was busiest in the period. */
  organism: { id: string; label: string; creature: string | null; zone: string } | undefined;
  span: {
    traceId: string;
    spanId: string;
    organism: string;
    kind: Kind;
    status: string;
    durationMs: number | null;
  } | null;
}

export function isFinding({ organism, kind }: NonNullable<Row["span"]>): boolean {
  return organism === MEDITATION && kind === "MICRO_STEP";
}

/** A span shows best at its end, when its result and all of its steps are known. */
export function showsAt(row: Row): Instant {
  return row.to - 1;
}

/** By the square root, so that one very busy row does not put out all the others. */
export function heatOf(weight: number, most: number): number {
  return most > 0 ? Math.sqrt(weight / most) : 0;
}

export function selectedOf({ span, from, to }: Row): Selected {
  return span ? { kind: "span", traceId: span.traceId, spanId: span.spanId } : { kind: "period", from, to };
}

/** The period from one row to another, with all that lies between. */
export function periodOver(rows: readonly Row[], one: number, other: number): Selected & Stretch {
  const covered = rows.slice(Math.min(one, other), Math.max(one, other) + 1);
  const [from, to] = [Math.min(...covered.map((row) => row.from)), Math.max(...covered.map((row) => row.to))];
  return { kind: "period", from, to };
}

export interface Here {
  /** Of the last row that had begun; -1 before the first. */
  index: number;
  /** The instant lies in that row, and not in the quiet after it. */
  inside: boolean;
}

export function hereIn(rows: readonly Row[], instant: Instant, selection: readonly Selected[]): Here {
  // Spans overlap, so the one that was chosen comes before any that began later.
  const keys = selection.map(keyOf);
  const chosen = rows.findIndex((row) => showsAt(row) === instant && keys.includes(keyOf(selectedOf(row))));
  const index = chosen >= 0 ? chosen : rows.findLastIndex((row) => row.from <= instant);
  const row = rows[index];
  return { index, inside: row !== undefined && contains(row, instant) };
}

/** The index of the row that one step leads to, which lies outside the list at its ends. */
export function stepFrom({ index, inside }: Here, direction: 1 | -1): number {
  return direction < 0 && !inside ? index : index + direction;
}

export interface Located {
  traceId: string;
  spanId: string;
  from: Instant;
}

/** Whether a row is selected, lies in a selected period, or holds a span that was selected elsewhere. */
export function markOf(
  row: Row,
  selection: readonly Selected[],
  located: Located | null,
): "selected" | "period" | "holds" | undefined {
  for (const selected of selection) {
    if (selected.kind === "span" && row.id === `${selected.traceId}/${selected.spanId}`) return "selected";
    if (selected.kind !== "period") continue;
    if (row.span ? contains(selected, row.from) : overlap(selected, row)) return "period";
  }
  if (!located || row.level === "MICRO_STEP" || !contains(row, located.from)) return undefined;
  return !row.span || row.span.traceId === located.traceId ? "holds" : undefined;
}
