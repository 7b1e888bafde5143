import { expect, test } from "vitest";
import { columnsOf, daysBetween, ticksUpTo } from "./columns";

const day = (key: string, ...amounts: number[]) => ({ key, amounts, calls: 1, unpriced: 0 });

test("days without spending keep their place, across the end of a month", () => {
  const columns = columnsOf([day("2024-02-28", 1), day("2024-03-01", 2)], "2024-02-28", "2024-03-02", "day");
  expect(columns.map(({ key, amounts }) => [key, amounts])).toEqual([
    ["2024-02-28", [1]],
    ["2024-02-29", []],
    ["2024-03-01", [2]],
    ["2024-03-02", []],
  ]);
  expect(daysBetween("2024-02-28", "2024-03-02")).toBe(4);
});

test("a month adds up its days, part by part", () => {
  const days = [day("2025-12-01", 1, 2), day("2025-12-31", 3, 4), day("2026-02-10", 5, 6)];
  expect(columnsOf(days, "2025-12-01", "2026-02-10", "month")).toEqual([
    { key: "2025-12", amounts: [4, 6], calls: 2, unpriced: 0 },
    { key: "2026-01", amounts: [], calls: 0, unpriced: 0 },
    { key: "2026-02", amounts: [5, 6], calls: 1, unpriced: 0 },
  ]);
});

test("a call from 1970 does not make twenty thousand columns", () => {
  const columns = columnsOf([day("1970-01-01", 1)], "1970-01-01", "2026-02-10", "day");
  expect([columns.length, columns.at(-1)?.key]).toEqual([750, "2026-02-10"]);
});

test.each([
  [7.3, "$0 $2 $4 $6 $8"],
  [0.4, "$0.00 $0.10 $0.20 $0.30 $0.40"],
  [0.0031, "$0.000 $0.001 $0.002 $0.003 $0.004"],
  [2600, "$0 $1,000 $2,000 $3,000"],
  [0, "$0.00 $0.50 $1.00"],
])("the axis for %d is round and reaches it", (highest, labels) => {
  expect(ticksUpTo(highest).map(({ label }) => label)).toEqual(labels.split(" "));
});
