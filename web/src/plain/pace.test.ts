import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Pace } from "./pace";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test("a burst passes as its first value at once and its last after the pause", () => {
  const passed: number[] = [];
  const pace = new Pace<number>(1000, (value) => passed.push(value));
  for (const value of [1, 2, 3]) pace.offer(value);
  expect(passed).toEqual([1]);
  vi.advanceTimersByTime(5000);
  expect(passed).toEqual([1, 3]);
  pace.offer(4);
  pace.offer(5);
  pace.stop();
  vi.advanceTimersByTime(5000);
  expect(passed).toEqual([1, 3, 4]);
});
