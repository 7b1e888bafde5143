import { expect, test } from "vitest";
import { DAY, HOUR, SECOND } from "./instant";
import { nextSpeed, SPEEDS, skipTo } from "./pace";

const gap = { quietFrom: 0, until: HOUR };

test("playback lingers on a result, then skips to just before what comes next", () => {
  expect(skipTo(SECOND, gap, 1, DAY)).toBeNull();
  expect(skipTo(3 * SECOND, gap, 1, DAY)).toBe(HOUR - SECOND);
});

test("a gap that passes in a moment at this speed is played", () => {
  expect(skipTo(HOUR / 2 + 500 * SECOND, gap, 1000, DAY)).toBeNull();
  expect(skipTo(HOUR - SECOND, gap, 0.25, DAY)).toBeNull();
});

test("with nothing ahead, or only something dated in the future, it goes to the present", () => {
  for (const until of [null, 2 * DAY])
    expect(skipTo(DAY - SECOND, { quietFrom: 0, until }, 1, DAY)).toBe(DAY);
});

test("speeds stop at both ends, and the fastest passes a night in half a minute", () => {
  const fastest = SPEEDS.reduce<number>((speed) => nextSpeed(speed, 1), 1);
  expect((8 * HOUR) / fastest).toBeLessThan(30 * SECOND);
  expect([nextSpeed(1, -1), nextSpeed(0.25, -1)]).toEqual([0.25, 0.25]);
});
