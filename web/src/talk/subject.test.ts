import { expect, test } from "vitest";
import { readPlace } from "../shell/place";
import { pinnedBy, pointedAt, selectedBy } from "./subject";

const pointed = (search: string, event: number | null = null) => pointedAt(readPlace(search), event);

test("what is open on a plain page comes before a selection that is left from another", () => {
  expect(pointed("?view=runs&run=a:1&against=b&select=organism:x")).toEqual(["run:a%3A1", "run:b"]);
  expect(pointed("?view=audit&select=organism:x", 7)).toEqual(["event:7"]);
  expect(pointed("?view=traces&trace=ab")).toEqual(["trace:ab"]);
  expect(pointed("?view=traces&trace=ab&select=span:ab:cd")).toEqual(["span:ab:cd"]);
  expect(pointed("?run=a&trace=ab", 7)).toEqual([]);
});

test("a period goes to the server in whole milliseconds that cover it, and comes back in microseconds", () => {
  expect(pointed("?select=period:5200:5700")).toEqual(["period:5:6"]);
  expect(selectedBy("period:5:6")).toEqual({ kind: "period", from: 5000, to: 6000 });
});

test("an address holds the panel to a thread or a key, and nonsense holds it to nothing", () => {
  expect(["thread:a:b", "run:7", "open", "planet:x"].map(pinnedBy)).toEqual([
    { thread: "a:b" },
    { about: ["run:7"] },
    null,
    null,
  ]);
});
