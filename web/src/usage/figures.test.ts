import { expect, test } from "vitest";
import { describeUsage, formatCost, formatCount, formatTokens, itemiseTokens } from "./figures";

const used = {
  inputTokens: 1000,
  cacheReadTokens: 0,
  cacheWriteTokens: 0,
  outputTokens: 200,
  costUsd: "0",
  unpricedCalls: 0,
};

test.each([
  [null, 2, "unpriced"],
  ["0", 1, "unpriced"],
  ["1234.5", 1, "$1,234.50 + unpriced"],
  ["0.00421", 0, "$0.0042"],
  ["1E-7", 0, "<$0.0001"],
  ["0", 0, "$0.00"],
])("a cost of %s with %d unpriced calls reads %s", (costUsd, unpricedCalls, text) => {
  expect(formatCost({ ...used, costUsd, unpricedCalls })).toBe(text);
});

test("work without a model call has no cost to show", () => {
  expect(describeUsage({ ...used, inputTokens: 0, outputTokens: 0 })).toBe("");
});

test("tokens are exact until they grow long", () => {
  expect(formatTokens(used)).toBe("1,200");
  expect(formatTokens({ ...used, inputTokens: 2_345_000 })).toBe("2.35M");
});

test("cached tokens are counted, and named where there are any", () => {
  expect(formatTokens({ ...used, cacheReadTokens: 30, cacheWriteTokens: 4 })).toBe("1,234");
  expect(itemiseTokens({ ...used, cacheReadTokens: 30 })).toBe("1,000 in, 30 read from cache, 200 out");
});

test("a count agrees with its noun", () => {
  expect([formatCount("1", "span"), formatCount(1200, "span")]).toEqual(["1 span", "1,200 spans"]);
});
