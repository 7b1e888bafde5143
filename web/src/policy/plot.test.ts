import { expect, test } from "vitest";
import { layOut } from "./plot";
import { formatValue } from "./words";

const seriesOf = (...values: (number | null)[]) =>
  values.map((value, day) => ({ at: `2026-03-0${day + 1}T00:00:00Z`, value }));

test("the line breaks where there is no evidence, and the wrong side is marked", () => {
  const series = seriesOf(1, null, 0, 1);
  const { path, target, miss } = layOut({ series, target: 0.5, comparison: ">=" }, 312, 100);
  expect(path).toBe("M6.0 16.0h0M206.0 84.0h0L306.0 16.0");
  expect([target, miss.y, miss.height].map(Math.round)).toEqual([50, 50, 50]);
  expect(layOut({ series, target: 0.5, comparison: "<" }, 312, 100).miss.y).toBe(0);
});

test("values that all equal the target lie in the middle", () => {
  const { places } = layOut({ series: seriesOf(3, 3), target: 3, comparison: "<=" }, 100, 80);
  expect(places.map(({ y }) => y)).toEqual([40, 40]);
});

test("a near miss does not read as its target", () => {
  expect(formatValue(2 / 3, { unit: "SHARE", target: 0.7 })).toBe("66.7%");
  expect(formatValue(0.69996, { unit: "SHARE", target: 0.7 })).toBe("69.996%");
  expect(formatValue(5.001, { unit: "USD", target: 5 })).toBe("$5.001");
  expect(formatValue(5, { unit: "USD", target: 5 })).toBe("$5.00");
});
