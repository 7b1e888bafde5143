import { expect, test } from "vitest";
import { fromIso } from "../time/instant";
import { type Place, readPlace, writePlace } from "./place";

test("a place survives the address bar, to the microsecond", () => {
  const place: Place = {
    workspace: "a&b",
    view: "runs",
    at: fromIso("2025-03-01T10:00:00.000007Z"),
    selection: [
      { kind: "organism", id: "a:b%3A c" },
      { kind: "current", source: "a:", target: "<b>" },
      { kind: "span", traceId: "ab12", spanId: "cd" },
      { kind: "portal", id: "mcp:mail" },
      { kind: "period", from: 5, to: 9 },
    ],
    trace: "ab12",
    run: "r 1",
    against: "r#2",
    talk: "organism:a%3Ab",
    filters: { "runs.text": "a=b & c", "cost.period": "" },
  };
  expect(readPlace(writePlace(place))).toEqual(place);
});

test("the default place has a bare address", () => {
  expect(writePlace({ workspace: null, at: null, trace: null })).toBe("");
});

test("an offset typed with a bare plus is understood", () => {
  expect(readPlace("?at=2025-03-01T12:00:00+02:00").at).toBe(fromIso("2025-03-01T10:00:00Z"));
});

test("a selection or a view that makes no sense is dropped", () => {
  expect(readPlace("?view=x&select=period:9:5&select=span:a&select=x:y:z")).toEqual(readPlace(""));
});

test("an unreadable instant means live", () => {
  expect(readPlace("?at=yesterday").at).toBeNull();
});
