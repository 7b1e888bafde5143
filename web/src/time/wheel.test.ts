import { expect, test } from "vitest";
import { pixelsOf, Ratchet, STEP_PX } from "./wheel";

const turn = { deltaX: 0, deltaY: 3, deltaMode: 0, shiftKey: false, ctrlKey: false };

test("a notch that is counted in lines is one step", () => {
  expect(pixelsOf({ ...turn, deltaMode: 1 }, false)).toBe(STEP_PX);
});

test("zooming is left to the browser, and so is scrolling a narrow page unless Shift is held", () => {
  expect(pixelsOf({ ...turn, ctrlKey: true }, false)).toBe(0);
  expect(pixelsOf(turn, true)).toBe(0);
  expect(pixelsOf({ ...turn, shiftKey: true }, true)).toBe(3);
});

test("small turns add up to a step, a large one is only one, and turning back starts afresh", () => {
  const ratchet = new Ratchet();
  const steps = [30, 30, 30, 240, 70, -70, -10].map((pixels) => ratchet.turn(pixels));
  expect(steps).toEqual([0, 0, 1, 1, 0, 0, -1]);
});
