import { expect, test } from "vitest";
import { repeats } from "./previews";

test("a preview repeats a text only if it is all of it, or is marked as cut", () => {
  const previews = ["It is late.", "It is…", "It is", null];
  expect(previews.map((preview) => repeats(preview, [null, "It is late."]))).toEqual([
    true,
    true,
    false,
    false,
  ]);
});
