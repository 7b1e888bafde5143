import { expect, test } from "vitest";
import { DAY, fromIso, HOUR, MILLISECOND, SECOND, startOfDay } from "./instant";
import { around, fractionAt, instantAt, ticks, wholeHistory } from "./stretch";

const now = fromIso("2025-07-15T10:00:00Z");

test.each([0, SECOND, 400 * DAY])("a history of %d µs can be scrubbed to before it began", (length) => {
  const whole = wholeHistory(now - length, now);
  expect(instantAt(whole, 0)).toBeLessThan(now - length);
  expect(instantAt(whole, 1)).toBe(now - 1);
});

test("an empty history, or one dated in the future, still has a length", () => {
  for (const beganAt of [null, now + HOUR]) expect(wholeHistory(beganAt, now).from).toBeLessThan(now);
});

test("every step of the slider is a different instant, even around a very short trace", () => {
  const stretch = around(now, now + 40);
  const instants = Array.from({ length: 1001 }, (_, step) => instantAt(stretch, step / 1000));
  expect(new Set(instants).size).toBe(1001);
  expect(fractionAt(stretch, now + 20)).toBe(0.5);
});

test("ticks fall on round local times", () => {
  const labels = ticks({ from: now - 10 * HOUR, to: now }, 4).map(({ label }) => label);
  expect(labels).toEqual(["03:00", "06:00", "09:00", "12:00"]);
});

test("day ticks stay on midnight across the change to summer time", () => {
  const found = ticks({ from: now - 200 * DAY, to: now }, 8);
  expect(found.map(({ at }) => at)).toEqual(found.map(({ at }) => startOfDay(at)));
});

test.each([MILLISECOND, 7 * SECOND, DAY, 20_000 * DAY])(
  "%d µs gets a few ticks, never too many",
  (length) => {
    const count = ticks({ from: now - length, to: now }, 8).length;
    expect(count).toBeGreaterThan(1);
    expect(count).toBeLessThanOrEqual(8);
  },
);
