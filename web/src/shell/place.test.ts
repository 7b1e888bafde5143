import { expect, test } from "vitest";
import { fromIso } from "../time/instant";
import { readPlace, writePlace } from "./place";

test("a place survives the address bar, to the microsecond", () => {
  const place = { workspace: "a&b", at: fromIso("2025-03-01T10:00:00.000007Z"), trace: "ab12" };
  expect(readPlace(writePlace(place))).toEqual(place);
});

test("the default place has a bare address", () => {
  expect(writePlace({ workspace: null, at: null, trace: null })).toBe("");
});

test("an offset typed with a bare plus is understood", () => {
  expect(readPlace("?at=2025-03-01T12:00:00+02:00").at).toBe(fromIso("2025-03-01T10:00:00Z"));
});

test("an unreadable instant means live", () => {
  expect(readPlace("?at=yesterday").at).toBeNull();
});
