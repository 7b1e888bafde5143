import { expect, test } from "vitest";
import { confined, MARGIN, resized } from "./frame";

const stage = { width: 1000, height: 600 };
const frame = { left: 100, top: 100, width: 500, height: null };

test("a frame cannot leave the stage on any side", () => {
  expect(confined({ ...frame, left: -50, top: -50 }, 300, stage)).toMatchObject({
    left: MARGIN,
    top: MARGIN,
  });
  const far = confined({ ...frame, left: 900, top: 900 }, 300, stage);
  expect([far.left + far.width, far.top + 300]).toEqual([1000 - MARGIN, 600 - MARGIN]);
});

test("a stage that shrinks narrows the frame", () => {
  expect(confined(frame, 300, { width: 300, height: 200 })).toMatchObject({
    left: MARGIN,
    width: 300 - 2 * MARGIN,
  });
});

test("resizing stops at the stage's edge and at a usable size", () => {
  expect(resized(frame, { width: 5000, height: 1 }, stage)).toMatchObject({
    width: 900 - MARGIN,
    height: 200,
  });
});
