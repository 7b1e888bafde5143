import { expect, test } from "vitest";
import { formatDifference, nameTotal } from "./differences";

test("a difference has its sign, its unit and its proportion", () => {
  expect(formatDifference("toolCalls", 6, 9)).toBe("+3 (+50%)");
  expect(formatDifference("costUsd", 2, 0.5)).toBe("−$1.50 (−75%)");
  expect(formatDifference("durationMs", 100, 2100)).toBe("+2 s (×21)");
});

test("nothing is a proportion of zero, and an unknown cost differs by an unknown amount", () => {
  expect(formatDifference("errors", 0, 2)).toBe("+2");
  expect(formatDifference("errors", 0, 0)).toBe("same");
  expect(formatDifference("costUsd", null, 2)).toBe("unknown");
});

test("a total without a name of its own is spelled out", () => {
  expect(nameTotal("outputTokens")).toBe("Output tokens");
});
