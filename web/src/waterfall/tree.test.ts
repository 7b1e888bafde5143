import { describe, expect, test } from "vitest";
import { criticalPath, slowestOn } from "./critical";
import { moveFor, revealing, shownRows, turned, UNTOUCHED } from "./folding";
import { type Kind, type Line, type Row, rowsOf } from "./outline";

type Sketch = [id: string, depth: number, from: number, to: number, kind?: Kind, tokens?: number];

function trace(...sketches: Sketch[]): Row[] {
  return rowsOf(
    sketches.map(
      ([id, depth, from, to, kind = "STEP", tokens = 0]): Line => [
        id,
        depth,
        false,
        "crab",
        kind,
        "OK",
        from,
        to - from,
        tokens,
        tokens / 4,
        0,
      ],
    ),
  );
}

const ids = (rows: readonly Row[]) => rows.map((row) => row.id).join(" ");
const pathOf = (rows: Row[]) => Object.fromEntries([...criticalPath(rows)].map(([row, ms]) => [row.id, ms]));

test("a row's usage takes in the rows below it", () => {
  const rows = trace(
    ["root", 0, 0, 9],
    ["a", 1, 0, 4, "AGENT"],
    ["a1", 2, 0, 4, "LLM", 8],
    ["b", 1, 4, 9, "LLM", 4],
  );
  expect(rows.map((row) => row.tokens)).toEqual([12, 8, 8, 4]);
  expect(rows[0]).toMatchObject({ dollars: 3, below: 3 });
});

describe("the critical path", () => {
  test("leaves out work beside something slower, and gives the gaps to the parent", () => {
    const rows = trace(["root", 0, 0, 100], ["plan", 1, 5, 20], ["quick", 1, 20, 40], ["slow", 1, 21, 90]);
    expect(pathOf(rows)).toEqual({ root: 16, plan: 15, slow: 69 });
  });

  test("counts an overlap between stages once", () => {
    expect(pathOf(trace(["root", 0, 0, 100], ["a", 1, 0, 52], ["b", 1, 50, 100]))).toEqual({
      root: 0,
      a: 50,
      b: 50,
    });
  });

  test("follows a child that outlasts its parent, and passes over instants", () => {
    const rows = trace(["send", 0, 0, 10], ["work", 1, 30, 80], ["aha", 1, 90, 90, "THOUGHT"]);
    expect(pathOf(rows)).toEqual({ send: 10, work: 50 });
  });

  test("runs through several roots, and through 20,000 levels", () => {
    expect(pathOf(trace(["a", 0, 0, 3], ["b", 0, 4, 9]))).toEqual({ a: 3, b: 5 });
    const deep = Array.from({ length: 20_000 }, (_, depth): Sketch => [`${depth}`, depth, depth, 20_000]);
    expect(criticalPath(trace(...deep)).size).toBe(20_000);
  });

  test("points to the longest span, and to the sort of work that took most", () => {
    const rows = trace(
      ["root", 0, 0, 100],
      ["a", 1, 0, 30, "LLM"],
      ["b", 1, 30, 70, "TOOL"],
      ["c", 1, 70, 100, "LLM"],
    );
    const mostly = { activity: "in model calls", ms: 60 };
    expect(slowestOn(criticalPath(rows))).toMatchObject({ row: { id: "b" }, ms: 40, mostly });
    expect(slowestOn(criticalPath(trace(["blink", 0, 0, 0])))).toBeNull();
  });
});

describe("folding", () => {
  const rows = trace(
    ["root", 0, 0, 9],
    ["sort", 1, 0, 4, "MILESTONE"],
    ["peek", 2, 0, 4, "MICRO_STEP"],
    ["agent", 1, 4, 9, "AGENT"],
    ["call", 2, 4, 9, "LLM"],
  );
  const [root, sort, peek, agent] = rows as [Row, Row, Row, Row];

  test("micro-steps are hidden until their milestone is opened, or one is revealed", () => {
    expect(ids(shownRows(rows, UNTOUCHED))).toBe("root sort agent call");
    expect(ids(shownRows(rows, turned(turned(UNTOUCHED, sort, true), agent, false)))).toBe(
      "root sort peek agent",
    );
    expect(ids(shownRows(rows, revealing(turned(UNTOUCHED, root, false), peek)))).toBe(ids(rows));
  });

  test("closing all leaves the roots open", () => {
    expect(ids(shownRows(rows, { ...UNTOUCHED, rest: false }))).toBe("root sort agent");
  });

  test("right opens and then descends, and left closes and then climbs", () => {
    expect(moveFor("ArrowRight", rows, sort, false, 9)).toEqual({ open: true });
    expect(moveFor("ArrowRight", rows, sort, true, 9)).toEqual({ to: peek });
    expect(moveFor("ArrowLeft", rows, sort, true, 9)).toEqual({ open: false });
    expect(moveFor("ArrowLeft", rows, sort, false, 9)).toEqual({ to: root });
    expect(moveFor("PageUp", rows, peek, true, 9)).toEqual({ to: root });
    expect(moveFor("w", rows, peek, true, 9)).toBeNull();
  });
});
