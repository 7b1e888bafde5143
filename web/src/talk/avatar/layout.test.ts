import { expect, test } from "vitest";
import { BODY, type Flock, NO_FLOCK, noticed, ORBIT, shapeAt, stillShape } from "./layout";

const distances = (flock: Flock, now: number) =>
  shapeAt(flock, now).droplets.map(({ x, y }) => Math.hypot(x, y));

test("a call's droplet orbits for as long as there is no answer, which then draws it in", () => {
  const out = noticed(noticed(NO_FLOCK, ["RUNNING"], false, 0), ["DONE"], false, 1);
  expect(distances(out, 500)).toEqual([expect.closeTo(ORBIT)]);
  expect(shapeAt(out, 2).droplets[0]?.x).not.toBeCloseTo(shapeAt(out, 3).droplets[0]?.x ?? 0);
  expect(shapeAt(out, 2).droplets[0]?.status).toBe("DONE");

  const answered = noticed(out, ["DONE"], true, 500);
  expect(distances(answered, 500.45)[0]).toBeLessThan(BODY);
  expect(distances(answered, 501)).toEqual([]);
});

test("calls that come and go with the answer, within one frame, are all seen in orbit", () => {
  const flock = noticed(NO_FLOCK, ["DONE", "FAILED", "NOT_RUN"], true, 10);
  expect(distances(flock, 11)).toEqual(Array(3).fill(expect.closeTo(ORBIT)));
  expect(distances(flock, 13)).toEqual([]);
});

test("the most calls that a reply may make can be counted, and all stays within the canvas", () => {
  const flock = noticed(NO_FLOCK, Array(24).fill("DONE"), false, 0);
  for (const now of [5, 61.7, 86_400]) {
    const { droplets, outline } = shapeAt(flock, now);
    expect(droplets).toHaveLength(24);
    for (const it of droplets) {
      expect(Math.hypot(it.x, it.y) + it.radius).toBeLessThan(1);
      expect(droplets.filter(({ x, y }) => Math.hypot(x - it.x, y - it.y) < 2 * it.radius)).toEqual([it]);
    }
    expect(Math.max(...outline.map(({ x, y }) => Math.hypot(x, y)))).toBeLessThan(ORBIT - 0.11);
  }
});

test("a still avatar has its droplets until the answer, and none after it", () => {
  const out = noticed(NO_FLOCK, ["RUNNING", "DONE"], false, 7);
  expect(stillShape(out).droplets).toHaveLength(2);
  expect(stillShape(noticed(out, ["DONE", "DONE"], true, 7)).droplets).toEqual([]);
});
