import { KINDS } from "./kinds";
import type { Row } from "./outline";

/** The rows that a person has opened or closed. `rest` holds for all others, once it has been said. */
export interface Folds {
  open: ReadonlyMap<string, boolean>;
  rest?: boolean;
}

export const UNTOUCHED: Folds = { open: new Map() };

/** At first everything shows but the small steps of milestones below a root. */
export function isOpen(row: Row, folds: Folds): boolean {
  const said = folds.open.get(row.id);
  if (said !== undefined || row.depth === 0) return said ?? true;
  const small = (child: Row) => !child.below && (child.kind === "MICRO_STEP" || KINDS[child.kind].mark);
  return folds.rest ?? !(row.kind === "MILESTONE" && row.children.every(small));
}

export function turned(folds: Folds, row: Row, open: boolean): Folds {
  return { ...folds, open: new Map(folds.open).set(row.id, open) };
}

export function revealing(folds: Folds, row: Row): Folds {
  const open = new Map(folds.open);
  for (let above = row.parent; above; above = above.parent) open.set(above.id, true);
  return { ...folds, open };
}

export function shownRows(rows: readonly Row[], folds: Folds): Row[] {
  const shown: Row[] = [];
  for (let index = 0, row = rows[0]; row; row = rows[index]) {
    shown.push(row);
    index += isOpen(row, folds) ? 1 : row.below + 1;
  }
  return shown;
}

export type Move = { to: Row | undefined } | { open: boolean };

/** What a key does on a row of a tree, or null if it means nothing there. */
export function moveFor(
  key: string,
  shown: readonly Row[],
  row: Row,
  open: boolean,
  page: number,
): Move | null {
  const by = (step: number) => ({
    to: shown[Math.max(0, Math.min(shown.length - 1, shown.indexOf(row) + step))],
  });
  switch (key) {
    case "ArrowDown":
      return by(1);
    case "ArrowUp":
      return by(-1);
    case "PageDown":
      return by(page);
    case "PageUp":
      return by(-page);
    case "End":
      return by(shown.length);
    case "Home":
      return by(-shown.length);
    case "ArrowRight":
      return row.below > 0 && !open ? { open: true } : by(Math.min(row.below, 1));
    case "ArrowLeft":
      return row.below > 0 && open ? { open: false } : { to: row.parent ?? row };
    default:
      return null;
  }
}
