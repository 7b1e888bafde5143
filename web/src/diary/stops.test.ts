import { expect, test } from "vitest";
import { toIso } from "../time/instant";
import { stopsOf } from "./stops";

const span = (name: string, depth: number, from: number, to: number | null, more = {}) => ({
  name,
  depth,
  kind: "MILESTONE",
  startedAt: toIso(from),
  endedAt: to === null ? null : toIso(to),
  reason: null,
  statusMessage: null,
  ...more,
});

test("a replay stops where a round begins, and just before each step ends", () => {
  const stops = stopsOf([
    span("night", 0, 100, 900),
    span("decay", 1, 200, 300, { reason: "Archived 2." }),
    span("a detail", 2, 250, 250),
    span("at once", 1, 400, 400),
    span("backup", 1, 500, 600, { statusMessage: "The disk is full." }),
    span("unfinished", 1, 700, null),
  ]);
  expect(stops.map(({ at, title, outcome, failed }) => [at, title, outcome, failed])).toEqual([
    [100, "night", null, false],
    [299, "decay", "Archived 2.", false],
    [400, "at once", null, false],
    [599, "backup", "The disk is full.", true],
    [700, "unfinished", null, false],
  ]);
});
