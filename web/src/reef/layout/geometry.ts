export interface Point {
  x: number;
  y: number;
}

export interface Box extends Point {
  width: number;
  height: number;
}

/** A cubic Bézier curve. */
export type Curve = readonly [Point, Point, Point, Point];

export const TURN = 2 * Math.PI;
const HAIR = 1e-6;

export function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(most, value));
}

export function distance(a: Point, b: Point): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

export function between(a: Point, b: Point, share: number): Point {
  return { x: a.x + (b.x - a.x) * share, y: a.y + (b.y - a.y) * share };
}

export function around({ x, y }: Point, width: number, height = width): Box {
  return { x: x - width / 2, y: y - height / 2, width, height };
}

export function overlaps(a: Box, b: Box): boolean {
  return (
    a.x + a.width > b.x + HAIR &&
    b.x + b.width > a.x + HAIR &&
    a.y + a.height > b.y + HAIR &&
    b.y + b.height > a.y + HAIR
  );
}

export function along([a, b, c, d]: Curve, t: number): Point {
  const s = 1 - t;
  const [p, q, r, u] = [s * s * s, 3 * s * s * t, 3 * s * t * t, t * t * t];
  return { x: p * a.x + q * b.x + r * c.x + u * d.x, y: p * a.y + q * b.y + r * c.y + u * d.y };
}

/** It bends to its own left, so that the currents there and back lie apart. The ends keep clear of bodies. */
export function currentCurve(from: Point, to: Point, clearance: number): Curve {
  const length = Math.max(1, distance(from, to));
  const bend = Math.min(0.22, 60 / length);
  const aside = (share: number) => {
    const { x, y } = between(from, to, share);
    return { x: x + (to.y - from.y) * bend, y: y - (to.x - from.x) * bend };
  };
  const short = (end: Point, next: Point) =>
    between(end, next, Math.min(0.9, clearance / Math.max(1, distance(end, next))));
  const [first, second] = [aside(0.3), aside(0.7)];
  return [short(from, first), first, second, short(to, second)];
}

/** It meets a portal head on: from below at the top edge, and from the right at the left edge. */
export function tentacleCurve(from: Point, to: Point, upward: boolean): Curve {
  const { x, y } = between(from, to, 0.55);
  return upward ? [from, { x: from.x, y }, { x: to.x, y }, to] : [from, { x, y: from.y }, { x, y: to.y }, to];
}
