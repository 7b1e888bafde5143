import { forceCollide, forceLink, forceManyBody, forceSimulation, forceX, forceY } from "d3-force";
import { around, type Box, between, clamp, distance, overlaps, type Point } from "../reef/layout/geometry";
import type { Size } from "../shell/size";

/** A node, as large as its dot and its label together. */
export interface Piece extends Size {
  id: string;
}

export interface Tie {
  source: string;
  target: string;
  strong: boolean;
}

export interface Arrangement {
  size: Size;
  /** No two overlap, and all lie within the size. A piece for which there is no room is left out. */
  boxes: ReadonlyMap<string, Box>;
  /** Of the pieces, with a box or without. */
  count: number;
}

type Body = Piece & Point & { fx?: number; fy?: number };

const TICKS = 120;
/** How many bodies are relaxed for one arrangement, over all its starts. */
const EFFORT = 200;
const MARGIN = 10;
const ROOM_EACH = 150;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/** The same graph always looks the same. If most of it was in `before`, that part stays where it is. */
export function arrange(pieces: Piece[], ties: Tie[], size: Size, before?: Arrangement): Arrangement {
  const ids = new Set(pieces.map(({ id }) => id));
  const own = ties.filter(({ source, target }) => ids.has(source) && ids.has(target));
  const sameSize = before?.size.width === size.width && before.size.height === size.height;
  const known = pieces.filter(({ id }) => before?.boxes.has(id)).length;
  const bodies =
    sameSize && known > 0.6 * Math.max(pieces.length, before.count)
      ? extended(pieces, own, before)
      : untangled(pieces, own, size);
  const boxes = new Map<string, Box>();
  for (const body of bodies.toSorted((a, b) => Number("fx" in b) - Number("fx" in a))) {
    const box = nearestFree(body, [...boxes.values()], size);
    if (box) boxes.set(body.id, box);
  }
  return { size, boxes, count: pieces.length };
}

function extended(pieces: Piece[], ties: Tie[], { boxes, size }: Arrangement): Body[] {
  const bodies = pieces.map((piece, index): Body => {
    const box = boxes.get(piece.id);
    if (!box) return { ...piece, ...spiral(middleOf({ x: 0, y: 0, ...size }), index, 40) };
    const { x, y } = middleOf(box);
    return { ...piece, x, y, fx: x, fy: y };
  });
  if (pieces.some(({ id }) => !boxes.has(id))) relax(bodies, ties, size);
  return bodies;
}

/** Forces can settle in a knot, so of several starts the one with the shortest ties is taken. */
function untangled(pieces: Piece[], ties: Tie[], size: Size): Body[] {
  const starts = clamp(Math.floor(EFFORT / pieces.length), 1, 6);
  const tries = Array.from({ length: starts }, (_, start) => {
    const bodies = pieces.map((piece, index): Body => {
      return { ...piece, ...spiral(middleOf({ x: 0, y: 0, ...size }), index * (start + 1), 30) };
    });
    relax(bodies, ties, size);
    spread(bodies, "x", size.width, 60);
    spread(bodies, "y", size.height, 34);
    const places = new Map(bodies.map((body) => [body.id, body]));
    const lengths = ties.map(({ source, target }) =>
      distance(places.get(source) as Body, places.get(target) as Body),
    );
    return { bodies, strain: lengths.reduce((sum, length) => sum + length ** 2, 0) };
  });
  return tries.reduce((best, each) => (each.strain < best.strain ? each : best)).bodies;
}

function relax(bodies: Body[], ties: Tie[], { width, height }: Size): void {
  const degrees = new Map<string, number>();
  for (const id of ties.flatMap(({ source, target }) => [source, target]))
    degrees.set(id, (degrees.get(id) ?? 0) + 1);
  const links = ties.map(({ source, target, strong }) => {
    // The more a node has around it, the wider their ring must be.
    const crowd = Math.min(16, Math.max(degrees.get(source) ?? 0, degrees.get(target) ?? 0));
    return { source, target, length: (strong ? 50 : 65) + 5 * crowd };
  });
  const pull = forceLink<Body, (typeof links)[number]>(links).id(({ id }) => id);
  const shape = clamp(width / height, 0.5, 2);
  forceSimulation(bodies)
    .stop()
    .velocityDecay(0.25)
    .force(
      "ties",
      pull.distance(({ length }) => length),
    )
    .force("apart", forceManyBody().strength(-420))
    .force("across", forceX(width / 2).strength(0.08 / shape))
    .force("down", forceY(height / 2).strength(0.08 * shape))
    .tick(TICKS)
    // Only now, since bodies that collide cannot pass each other.
    .force(
      "room",
      forceCollide<Body>((body) => 22 + body.width / 4),
    )
    .tick(TICKS / 3);
}

/** Fills one axis. Going partly by rank keeps a few outliers from squeezing all the others together. */
function spread(bodies: Body[], axis: "x" | "y", length: number, inset: number): void {
  const sorted = bodies.toSorted((a, b) => a[axis] - b[axis]);
  const [least, most] = [sorted[0]?.[axis] ?? 0, sorted.at(-1)?.[axis] ?? 0];
  const reach = Math.min(length - 2 * inset, 1.3 * ROOM_EACH * Math.sqrt(bodies.length - 1));
  sorted.forEach((body, rank) => {
    const share =
      most > least ? (0.5 * (body[axis] - least)) / (most - least) + (0.5 * rank) / (sorted.length - 1) : 0.5;
    body[axis] = length / 2 + (share - 0.5) * reach;
  });
}

function nearestFree(body: Body, taken: Box[], size: Size): Box | undefined {
  for (let attempt = 0; attempt < 1500; attempt++) {
    const box = around(spiral(body, attempt, 7), body.width, body.height);
    box.x = clamp(box.x, MARGIN, size.width - MARGIN - box.width);
    box.y = clamp(box.y, MARGIN, size.height - MARGIN - box.height);
    if (!taken.some((other) => overlaps(other, box))) return box;
  }
}

function spiral({ x, y }: Point, step: number, pitch: number): Point {
  const [reach, angle] = [pitch * Math.sqrt(step), step * GOLDEN_ANGLE];
  return { x: x + reach * Math.cos(angle), y: y + reach * Math.sin(angle) };
}

export const middleOf = ({ x, y, width, height }: Box): Point => ({ x: x + width / 2, y: y + height / 2 });

/** A place for a caption on the line between two points that is clear of `taken`, if there is one. */
export function captionBox(
  from: Point,
  to: Point,
  { width, height }: Size,
  taken: readonly Box[],
): Box | undefined {
  return [0.5, 0.55, 0.45, 0.6, 0.4, 0.65, 0.35, 0.7, 0.3, 0.75, 0.25, 0.8, 0.2]
    .map((share) => around(between(from, to, share), width, height))
    .find((box) => !taken.some((other) => overlaps(other, box)));
}

/** Where an arrow key leads: the nearest that lies that way, and the straighter the better. */
export function towards(boxes: Arrangement["boxes"], id: string, way: Point): string | undefined {
  const origin = boxes.get(id);
  if (!origin) return undefined;
  const from = middleOf(origin);
  const costs = [...boxes].flatMap(([id, box]) => {
    const [x, y] = [middleOf(box).x - from.x, middleOf(box).y - from.y];
    const ahead = x * way.x + y * way.y;
    return ahead > 0 ? { id, cost: ahead + 2 * Math.abs(x * way.y - y * way.x) } : [];
  });
  return costs.sort((a, b) => a.cost - b.cost)[0]?.id;
}
