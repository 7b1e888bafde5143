import { fromIso } from "../time/instant";
import type { Board, Column } from "./reading";

/** Without a neighbour, the column is empty. */
export interface Move {
  number: number;
  column: Column;
  before?: number;
  after?: number;
}

/** Shown at once, and until the board has the change that the server made of it. */
export interface Pending extends Move {
  madeAt?: string;
}

export const STEPS: Record<string, [columns: number, rows: number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

type Columns = Board["columns"];

function locate(columns: Columns, number: number) {
  for (const [x, { cards }] of columns.entries()) {
    const y = cards.nodes.findIndex((card) => card.number === number);
    const card = cards.nodes[y];
    if (card) return { x, y, card };
  }
  return null;
}

/** The move that makes a card the `row`th of the `x`th column; null if that is nowhere, or where it is. */
export function moveTo(columns: Columns, number: number, x: number, row: number): Move | null {
  const [from, target] = [locate(columns, number), columns[x]];
  if (!from || !target || row < 0) return null;
  const others = target.cards.nodes.filter((card) => card.number !== number);
  if (from.x === x && from.y === Math.min(row, others.length)) return null;
  const before = others[row]?.number;
  return { number, column: target.column, ...(before ? { before } : { after: others.at(-1)?.number }) };
}

export function stepped(columns: Columns, number: number, [dx, dy]: [number, number]): Move | null {
  const from = locate(columns, number);
  return from && moveTo(columns, number, from.x + dx, from.y + dy);
}

/** The nearest card in a direction, past any empty columns. */
export function neighbour(columns: Columns, number: number, [dx, dy]: [number, number]): number | undefined {
  const from = locate(columns, number);
  if (!from) return undefined;
  if (dy) return columns[from.x]?.cards.nodes[from.y + dy]?.number;
  const beyond = dx > 0 ? columns.slice(from.x + 1) : columns.slice(0, from.x).reverse();
  const cards = beyond.find((each) => each.cards.nodes.length)?.cards.nodes;
  return (cards?.[from.y] ?? cards?.at(-1))?.number;
}

export function isOutstanding(columns: Columns, { number, madeAt }: Pending): boolean {
  const card = locate(columns, number)?.card;
  return card !== undefined && (!madeAt || fromIso(card.changedAt) < fromIso(madeAt));
}

export function withMove(columns: Columns, { number, column, before, after }: Move): Columns {
  const card = locate(columns, number)?.card;
  if (!card) return columns;
  return columns.map((each) => {
    const nodes = each.cards.nodes.filter((other) => other !== card);
    if (each.column === column) {
      const beside = nodes.findIndex((other) => other.number === (before ?? after));
      nodes.splice(beside < 0 ? nodes.length : beside + (before ? 0 : 1), 0, card);
    }
    return {
      ...each,
      cards: { nodes, totalCount: each.cards.totalCount + nodes.length - each.cards.nodes.length },
    };
  });
}
