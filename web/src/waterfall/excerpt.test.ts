import { expect, test } from "vitest";
import { excerpt, readable } from "./excerpt";

test("an excerpt never ends in half a character", () => {
  expect([3, 4, 9].map((length) => excerpt("ab🐙c", length))).toEqual(["ab", "ab🐙", "ab🐙c"]);
});

test("JSON is indented", () => {
  const value = { role: 'a "b", {c}: [d]\\', parts: [1, null, { deep: true }], none: [] };
  expect(readable(JSON.stringify(value))).toBe(JSON.stringify(value, null, 2));
});

test("indenting does not round a long number", () => {
  expect(readable('{"id":12345678901234567890}')).toContain("12345678901234567890");
});

test.each(["plain, text", "[not json", "{a: 1}"])("%j is left as it is", (text) => {
  expect(readable(text)).toBe(text);
});
