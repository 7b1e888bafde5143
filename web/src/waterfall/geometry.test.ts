import { expect, test } from "vitest";
import {
  axisAround,
  axisLength,
  axisTicks,
  bar,
  ROW_HEIGHT,
  scrollToKeep,
  scrollToShow,
  visibleRows,
} from "./geometry";

test("only the rows in view and a few around them are laid out", () => {
  const [from, to] = visibleRows(500, 200 * ROW_HEIGHT, 10 * ROW_HEIGHT);
  expect(from).toBeLessThan(200);
  expect(to).toBeGreaterThan(210);
  expect(to - from).toBeLessThan(30);
});

test("rows stay in view when a scrub shortens the trace under a scrolled list", () => {
  expect(visibleRows(3, 400 * ROW_HEIGHT, 300)).toEqual([0, 3]);
});

test("a bar is placed by its share of the trace", () => {
  expect(bar({ offsetMs: 50, durationMs: 100 }, { offsetMs: 0, durationMs: 200 })).toEqual({
    left: 25,
    width: 50,
  });
});

test("a span that outlasts its root lengthens the axis", () => {
  expect(axisLength(100, [{ offsetMs: 90, durationMs: 60 }])).toBe(150);
});

test("a trace without duration still has a finite bar", () => {
  const span = { offsetMs: 0, durationMs: 0 };
  expect(bar(span, { offsetMs: 0, durationMs: axisLength(0, [span]) })).toEqual({ left: 0, width: 0 });
});

test("ticks are round and leave room for the last label", () => {
  expect(axisTicks(820, 5)).toEqual([0, 200, 400, 600]);
  expect(axisTicks(200_000, 4)).toEqual([0, 60_000, 120_000]);
  expect(axisTicks(820, 0)).toEqual([0]);
});

test("rows that arrive above the view do not move it, unless it is at the very top", () => {
  const rows = (names: string) => [...names].map((id) => ({ id }));
  expect(scrollToKeep(rows("abcd"), rows("axybcd"), 2 * ROW_HEIGHT + 5)).toBe(4 * ROW_HEIGHT + 5);
  expect(scrollToKeep(rows("abcd"), rows("xabcd"), 0)).toBe(0);
});

test("a row in view causes no scrolling, the next one a little, and a far one comes to the middle", () => {
  const tops = [3, 11, 100].map((index) => scrollToShow(index, 0, 11 * ROW_HEIGHT) / ROW_HEIGHT);
  expect(tops).toEqual([0, 1, 95]);
});

test("a zoomed axis is filled by its spans", () => {
  const late = { offsetMs: 930, durationMs: 10 };
  const axis = axisAround([{ offsetMs: 900, durationMs: 5 }, late]);
  expect(axis && bar(late, axis)).toEqual({ left: 75, width: 25 });
  expect(axisAround([])).toBeNull();
});
