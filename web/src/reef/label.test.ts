import { expect, test } from "vitest";
import { fitLabel } from "./label";

const measure = (text: string) => text.length;

test("a label that fits is kept whole", () => {
  expect(fitLabel("planner", 7, measure)).toBe("planner");
});

test("a long label is cut to its room", () => {
  expect(fitLabel("planner".repeat(10_000), 6, measure)).toBe("plann…");
});

test("a cut splits no character and leaves no dangling separator", () => {
  expect(fitLabel("ab🐙🐙🐙", 6, measure)).toBe("ab🐙…");
  expect(fitLabel("idle · search", 8, measure)).toBe("idle…");
});
