import { expect, test } from "vitest";
import { hereIn, markOf, periodOver, type Row, selectedOf, showsAt, stepFrom } from "./rows";

function row(spanId: string, from: number, to: number): Row {
  const span = { traceId: "t", spanId, organism: "ada", kind: "TOOL", status: "OK", durationMs: 1 } as const;
  const counts = { spans: 1, errors: 0, heat: 1 };
  return {
    id: `t/${spanId}`,
    level: "MILESTONE",
    label: "",
    summary: "",
    organism: undefined,
    span,
    from,
    to,
    ...counts,
  };
}

const [outer, inner, late] = [row("outer", 10, 50), row("inner", 20, 30), row("late", 70, 80)];
const rows = [outer, inner, late];

test("here is at the last row that had begun, or in the quiet after it", () => {
  expect([5, 25, 60].map((instant) => hereIn(rows, instant, []))).toEqual([
    { index: -1, inside: false },
    { index: 1, inside: true },
    { index: 1, inside: false },
  ]);
});

test("stepping visits every row in order, though one ends after the next", () => {
  const next = (from: Row) => stepFrom(hereIn(rows, showsAt(from), [selectedOf(from)]), 1);
  expect(rows.map(next)).toEqual([1, 2, 3]);
});

test("from the quiet between two rows, a step reaches either", () => {
  const here = hereIn(rows, 60, []);
  expect([stepFrom(here, -1), stepFrom(here, 1)]).toEqual([1, 2]);
});

test("a drag covers its rows whole, in either direction", () => {
  expect(periodOver(rows, 1, 0)).toEqual({ kind: "period", from: 10, to: 50 });
  expect(rows.map((each) => markOf(each, [periodOver(rows, 1, 0)], null))).toEqual([
    "period",
    "period",
    undefined,
  ]);
});

test("a span that is not listed marks what holds it, in its own trace only", () => {
  const located = { traceId: "t", spanId: "step", from: 40 };
  expect(rows.map((each) => markOf(each, [], located))).toEqual(["holds", undefined, undefined]);
  expect(markOf(outer, [], { ...located, traceId: "other" })).toBeUndefined();
  expect(markOf({ ...outer, level: "HOUR", span: null }, [], located)).toBe("holds");
});
