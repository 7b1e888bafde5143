import { expect, test } from "vitest";
import { formatDuration, fromIso, parseInstant, startOfDay, toIso, toLocalText } from "./instant";

// The tests run in the zone Europe/Berlin.

test.each([
  ["2025-01-15T10:00:00.123456+00:00", "2025-01-15T10:00:00.123456Z"],
  ["2025-01-15T10:00:00.123456789Z", "2025-01-15T10:00:00.123456Z"],
  ["2025-01-15 11:00", "2025-01-15T10:00:00Z"],
  ["2025-07-15 12:00:00.5", "2025-07-15T10:00:00.500Z"],
  ["2025-01-15", "2025-01-14T23:00:00Z"],
  ["1969-12-31T23:59:59.999999Z", "1969-12-31T23:59:59.999999Z"],
])("%s is the instant %s", (text, iso) => {
  expect(toIso(fromIso(text))).toBe(iso);
});

test.each(["", "noon", "2025-02-30 10:00", "2025-13-01", "2025-01-15 25:00"])("%j is no instant", (text) => {
  expect(parseInstant(text)).toBeNull();
});

test("the local text of an instant reads back as that instant", () => {
  const instant = fromIso("2025-07-15T22:30:00.000042Z");
  expect(toLocalText(instant)).toBe("2025-07-16 00:30:00.000042");
  expect(parseInstant(toLocalText(instant))).toBe(instant);
});

test("a day starts at local midnight", () => {
  expect(toIso(startOfDay(fromIso("2025-07-15T22:30:00Z")))).toBe("2025-07-15T22:00:00Z");
});

test.each([
  [0, "0 ms"],
  [0.25, "250 µs"],
  [12.34, "12.3 ms"],
  [999.7, "1 s"],
  [59_990, "1 min"],
  [125_000, "2 min 5 s"],
  [5_400_000, "1 h 30 min"],
  [180_000_000, "2 d 2 h"],
])("%d ms reads as %s", (ms, text) => {
  expect(formatDuration(ms)).toBe(text);
});
