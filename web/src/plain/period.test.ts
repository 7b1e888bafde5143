import { expect, test } from "vitest";
import { boundsOf } from "./period";

const midnight = (year: number, month: number, day: number) => new Date(year, month - 1, day).toISOString();

test("recent days end with the day in view and begin at local midnight", () => {
  expect(boundsOf("1d", "2026-03-02")).toEqual({ since: midnight(2026, 3, 2) });
  expect(boundsOf("7d", "2026-03-02")).toEqual({ since: midnight(2026, 2, 24) });
});

test("a month or a day ends where the next begins, and all time has no bounds", () => {
  expect(boundsOf("2025-12", "2026-03-02")).toEqual({
    since: midnight(2025, 12, 1),
    until: midnight(2026, 1, 1),
  });
  expect(boundsOf("2024-02-29", "2026-03-02").until).toBe(midnight(2024, 3, 1));
  expect(boundsOf("", "2026-03-02")).toEqual({});
});
