import { expect, test } from "vitest";
import { faultOf, forEditing, forReading, spelledOut } from "./exact";

test("what is invisible or turns the text is named, and the rest is left alone", () => {
  expect(spelledOut("a\u202Eb\u200B \u00A0\u{E0041}\u3164\r\né 日本")).toBe(
    "a‹U+202E›b‹U+200B› ‹U+00A0›‹U+E0041›‹U+3164›‹U+000D›\né 日本",
  );
});

test("an editor is given the same value, with nothing hidden and nothing rounded", () => {
  const json = '{"to":"a\u202E\u{E0041}","id":9007199254740993}';
  expect(forEditing(json)).toBe('{\n  "to": "a\\u202E\\uDB40\\uDC41",\n  "id": 9007199254740993\n}');
  expect(JSON.parse(forEditing(json))).toEqual(JSON.parse(json));
});

test("a line breaks after a line feed, but not after a backslash and an n", () => {
  expect(forReading(String.raw`"a\nb C:\\new"`)).toBe('"a\\n\nb C:\\\\new"');
});

test("an edit that would not arrive as it is written is explained", () => {
  expect(faultOf('{"a": 1,}')).toMatch(/^That is not JSON\. ./);
  expect(faultOf(" null ")).toMatch(/cannot be null/);
  expect(faultOf("[0.12345678901234567890]")).toMatch(/rounded to 0.12345678901234568\./);
  expect(faultOf("[1e999]")).toMatch(/rounded to Infinity/);
  expect(faultOf('[123456789012345678901234567890, 14.50, -1E-7, 0.0, 1e+22, "1e999", true]')).toBeNull();
});
