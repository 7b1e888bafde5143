import { expect, test } from "vitest";
import { DAY, fromIso, HOUR, MINUTE, SECOND, toIso } from "./instant";
import { extentOf, following, pathTo, periodAt, type Scope } from "./scope";

// The tests' time zone is two hours ahead of UTC in summer, and one in winter.
const noon = fromIso("2025-07-15T10:00:00Z");
const turn: Scope = {
  level: "MILESTONE",
  id: "trace/span",
  label: "Mend the cart",
  from: noon,
  to: noon + MINUTE,
};

test("the path to a milestone runs through the local calendar", () => {
  expect(
    pathTo(turn)
      .slice(1)
      .map(({ level, from }) => `${level} ${toIso(from)}`),
  ).toEqual([
    "YEAR 2024-12-31T23:00:00Z",
    "MONTH 2025-06-30T22:00:00Z",
    "DAY 2025-07-14T22:00:00Z",
    "HOUR 2025-07-15T10:00:00Z",
    "MILESTONE 2025-07-15T10:00:00Z",
  ]);
});

test("when summer time ends, the day has 25 hours and the repeated hour is two", () => {
  const [first, second] = [fromIso("2025-10-26T00:30:00Z"), fromIso("2025-10-26T01:30:00Z")];
  const day = periodAt("DAY", first);
  expect(day.to - day.from).toBe(25 * HOUR);
  expect(periodAt("HOUR", second).from).toBe(periodAt("HOUR", first).to);
});

test("a scope stays while it holds the instant, and then follows at its own level", () => {
  const day = periodAt("DAY", noon);
  expect(following(day, day.to - 1)).toBe(day);
  expect(following(day, day.to)).toEqual({ level: "DAY", from: day.to, to: day.to + DAY });
});

test("a milestone can be scrubbed to just before it, and gives way to the hour beyond that", () => {
  expect(following(turn, noon - SECOND)).toBe(turn);
  expect(following(turn, noon + 5 * MINUTE)).toEqual(periodAt("HOUR", noon));
});

test("today's scrubber ends now, and an odd first timestamp does not stretch it", () => {
  const day = periodAt("DAY", noon);
  expect(extentOf(day, 0, noon)).toEqual({ from: day.from, to: noon });
  expect(extentOf(day, 0, noon + 9 * DAY)).toEqual({ from: day.from, to: day.to });
});
