import { expect, test } from "vitest";
import { fitLabel } from "./label";

const measure = (text: string) => text.length;

test("a label that fits is kept whole", () => {
  expect(fitLabel("planner", 7, measure)).toBe("planner");
});

test("a long label is cut to its room", () => {
  expect(fitLabel("planner".repeat(10_000), 6, measure)).toBe("plann…");
});

test("a cut splits no character", () => {
  expect(fitLabel("ab🐙🐙🐙", 6, measure)).toBe("ab🐙…");
});

test("a figure that does not fit is left out, not cut", () => {
  expect(fitLabel("search · 1200 ms", 12, measure)).toBe("search");
});
