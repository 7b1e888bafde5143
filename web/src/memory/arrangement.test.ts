import { expect, test } from "vitest";
import { type Box, distance, overlaps } from "../reef/layout/geometry";
import { arrange, captionBox, middleOf, towards } from "./arrangement";

const DESK = { width: 740, height: 660 };

/** Four stars, whose centres are the first four. */
function stars(count: number) {
  const pieces = Array.from({ length: count }, (_, n) => ({
    id: `${n}`,
    width: 40 + ((n * 37) % 80),
    height: 45,
  }));
  const ties = pieces.slice(4).map(({ id }) => ({ source: `${Number(id) % 4}`, target: id, strong: true }));
  return [pieces, ties] as const;
}

test.each([
  [1, DESK],
  [16, { width: 390, height: 398 }],
  [40, DESK],
  [120, { width: 1540, height: 1200 }],
])("%i nodes all find a place in sight, and none overlaps another", (count, size) => {
  const boxes = [...arrange(...stars(count), size).boxes.values()];
  expect(boxes).toHaveLength(count);
  expect(boxes.filter((a) => boxes.some((b) => a !== b && overlaps(a, b)))).toEqual([]);
  for (const { x, y, width, height } of boxes)
    expect(x >= 0 && y >= 0 && x + width <= size.width && y + height <= size.height).toBe(true);
});

test("the same graph looks the same, with nodes near what they are tied to", () => {
  const [pieces, ties] = stars(40);
  const { boxes } = arrange(pieces, ties, DESK);
  expect(arrange(pieces, ties, DESK).boxes).toEqual(boxes);
  const gap = (a: string, b: string) =>
    distance(middleOf(boxes.get(a) as Box), middleOf(boxes.get(b) as Box));
  const sum = (shift: number) =>
    ties.reduce((all, { source, target }) => all + gap(`${(Number(source) + shift) % 4}`, target), 0);
  expect(sum(0)).toBeLessThan(0.6 * sum(1));
});

test("newcomers move nobody", () => {
  const before = arrange(...stars(30), DESK);
  const { boxes } = arrange(...stars(33), DESK, before);
  expect(boxes.size).toBe(33);
  for (const [id, box] of before.boxes) expect(distance(boxes.get(id) as Box, box)).toBeLessThan(0.01);
});

test("an arrow leads to the nearest node that way, and nowhere at the edge", () => {
  const at = (x: number, y: number) => ({ x, y, width: 10, height: 10 });
  const boxes = new Map(
    Object.entries({ here: at(0, 0), aslant: at(40, 90), ahead: at(100, 5), far: at(200, 0) }),
  );
  expect(towards(boxes, "here", { x: 1, y: 0 })).toBe("ahead");
  expect(towards(boxes, "here", { x: 0, y: 1 })).toBe("aslant");
  expect(towards(boxes, "here", { x: -1, y: 0 })).toBeUndefined();
});

test("a caption gives way to what is there, or is left out", () => {
  const [from, to, size] = [
    { x: 0, y: 0 },
    { x: 200, y: 0 },
    { width: 30, height: 10 },
  ];
  expect(captionBox(from, to, size, [{ x: 90, y: -5, width: 60, height: 10 }])?.x).toBeCloseTo(55);
  expect(captionBox(from, to, size, [{ x: 0, y: -5, width: 200, height: 10 }])).toBeUndefined();
});
