import { expect, test } from "vitest";
import { partsOf } from "./Quoting";

test("only backticks in pairs mean anything", () => {
  expect(partsOf("`a` said `<b>**no**</b>` at 5` [x](y)")).toEqual([
    "",
    "a",
    " said ",
    "<b>**no**</b>",
    " at 5` [x](y)",
  ]);
});
