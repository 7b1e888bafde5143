import type { Size } from "../../shell/size";
import { distance, type Point } from "./geometry";

export interface Ripple extends Point {
  reach: number;
  seconds: number;
}

const LEAST_REACH = 130;

/** It spreads from a body, or from the middle if there is none. That of the soul reaches every corner. */
export function rippleOf(
  home: { body: Point; seat: { radius: number } } | undefined,
  { width, height }: Size,
  ofSoul: boolean,
): Ripple {
  const from = home?.body ?? { x: width / 2, y: height / 2 };
  const corner = { x: from.x < width / 2 ? width : 0, y: from.y < height / 2 ? height : 0 };
  const whole = distance(from, corner);
  const near = Math.min(whole / 2, Math.max(LEAST_REACH, 5 * (home?.seat.radius ?? 0)));
  return { ...from, reach: ofSoul ? whole : near, seconds: ofSoul ? 9 : 3 };
}
