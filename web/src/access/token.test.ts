import { expect, test } from "vitest";
import { fitsInHeader, takeToken, tokenFromPaste } from "./token";

test.each([
  ["http://h/#token=a%2Bb%26c", "a+b&c", "http://h/"],
  ["http://h/?workspace=w&token=a+b", "a+b", "http://h/?workspace=w"],
  ["http://h/playground?token=old#token=new", "new", "http://h/playground"],
  ["http://h/?at=12:00#top", null, "http://h/?at=12:00#top"],
  ["http://h/#token=", null, "http://h/"],
])("%s gives up its token and keeps the rest", (address, token, rest) => {
  expect(takeToken(address)).toEqual({ token, rest });
});

test.each([" abc\n", "Bearer abc", "http://h:1/#token=abc"])("a paste of %j is understood", (text) => {
  expect(tokenFromPaste(text)).toBe("abc");
});

test("only printable ASCII without spaces can be a token", () => {
  expect(["a-B_9", "a b", "tök", ""].map(fitsInHeader)).toEqual([true, false, false, false]);
});
