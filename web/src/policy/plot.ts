import { fromIso } from "../time/instant";
import type { Point, Setpoint } from "./reading";

export const INSET = 6;

export interface Layout {
  /** One for each point of the series; `y` is null where it has no value. */
  places: { x: number; y: number | null }[];
  /** The line breaks where evidence is lacking. */
  path: string;
  target: number;
  /** The side of the target that is a miss. */
  miss: { y: number; height: number };
}

export function layOut(
  {
    series,
    target,
    comparison,
  }: Pick<Setpoint, "target" | "comparison"> & { series: Pick<Point, "at" | "value">[] },
  width: number,
  height: number,
): Layout {
  const values = [target, ...series.flatMap(({ value }) => value ?? [])];
  const [low, high] = [Math.min(...values), Math.max(...values)];
  // There is room on both sides of the target, even if every value is on one.
  const y = (value: number) => height * (high === low ? 0.5 : 0.84 - (0.68 * (value - low)) / (high - low));
  const instants = series.map(({ at }) => fromIso(at));
  const start = Math.min(...instants);
  const span = Math.max(...instants) - start || 1;
  const places = series.map(({ value }, index) => ({
    x: INSET + (((instants[index] ?? start) - start) / span) * (width - 2 * INSET),
    y: value === null ? null : y(value),
  }));
  const steps = places.map(({ x, y }, index) => {
    if (y === null) return "";
    const place = `${x.toFixed(1)} ${y.toFixed(1)}`;
    // A line of no length shows as a dot, so a lone value is seen.
    return places[index - 1]?.y == null ? `M${place}h0` : `L${place}`;
  });
  const level = y(target);
  const miss = comparison.startsWith(">") ? { y: level, height: height - level } : { y: 0, height: level };
  return { places, path: steps.join(""), target: level, miss };
}
