import { fromIso, type Instant } from "../time/instant";
import type { Change, Pair, Tier } from "./reading";

export const MARKS: [Tier, number][] = [
  ["T1", 0.6],
  ["T2", 0.8],
  ["T3", 0.9],
  ["T4", 0.95],
];
export const MARGIN = { left: 58, right: 14, top: 30, bottom: 24 };
const TICK_PX = 150;
const TIER_LABEL_PX = 22;

export interface Point {
  x: number;
  y: number;
  change: Change;
}

export interface Layout {
  y: (score: number) => number;
  path: string;
  /** Oldest first. */
  points: Point[];
  /** The stretches for which each tier was held. */
  bands: { from: number; to: number; change: Change; labelled: boolean }[];
  ticks: { x: number; at: Instant }[];
  span: number;
}

export function layOut(
  curve: Pair["curve"],
  newestFirst: readonly Change[],
  width: number,
  height: number,
): Layout {
  const instants = curve.map(({ at }) => fromIso(at));
  const start = instants[0] ?? 0;
  const span = Math.max(1, (instants.at(-1) ?? 0) - start);
  const right = width - MARGIN.right;
  const x = (at: Instant) => MARGIN.left + ((at - start) / span) * (right - MARGIN.left);
  const y = (score: number) => MARGIN.top + (1 - score) * (height - MARGIN.top - MARGIN.bottom);
  const points = newestFirst
    .toReversed()
    .map((change) => ({ x: x(fromIso(change.at)), y: y(change.score), change }));
  const shifts = points.filter(({ change }, index) => index === 0 || change.shift);
  const count = Math.max(1, Math.floor((right - MARGIN.left) / TICK_PX));
  return {
    y,
    span,
    points,
    path: curve
      .map(({ score }, i) => `${i ? "L" : "M"}${x(instants[i] ?? 0).toFixed(1)} ${y(score).toFixed(1)}`)
      .join(""),
    bands: shifts.map(({ x: from, change }, index) => {
      const next = shifts[index + 1]?.x;
      return {
        from,
        to: next ?? right,
        change,
        labelled: next === undefined || next - from >= TIER_LABEL_PX,
      };
    }),
    ticks: Array.from({ length: count + 1 }, (_, index) => {
      const at = Math.round(start + (span * index) / count);
      return { x: x(at), at };
    }),
  };
}

/** Of two in one place, the evidence rather than the change of tier that it caused. */
export function nearest(points: readonly Point[], x: number, y: number): number {
  const distances = points.map(
    (point) => Math.hypot(point.x - x, point.y - y) + (point.change.word ? 0 : 0.01),
  );
  return distances.indexOf(Math.min(...distances));
}
