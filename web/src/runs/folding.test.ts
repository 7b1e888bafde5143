import { expect, test } from "vitest";
import { isCut, unfolded } from "./folding";

const entries = [0, 1, 2, 1, 0, 1].map((depth, index) => ({ id: "abcdef".charAt(index), depth }));
const shown = (all: typeof entries, ...folded: string[]) =>
  unfolded(all, new Set(folded))
    .map(({ id }) => id)
    .join("");

test("folding a subagent hides all below it, and nothing beside it", () => {
  expect(shown(entries, "a")).toBe("aef");
  expect(shown(entries, "b")).toBe("abdef");
});

test("an entry on two pages shows once", () => {
  expect(shown([...entries, ...entries.slice(-2)])).toBe("abcdef");
});

test("a short text that trails off was not cut", () => {
  expect(isCut("Well…", 100)).toBe(false);
  expect(isCut(`${"x".repeat(99)}…`, 100)).toBe(true);
});
