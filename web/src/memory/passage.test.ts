import { expect, test } from "vitest";
import { passageOf } from "./passage";

test("a quotation is counted in code points", () => {
  expect(passageOf("🐙🐙 met Noor.", 7, 11)).toEqual({
    before: "🐙🐙 met ",
    quoted: "Noor",
    after: ".",
    whole: true,
  });
});

test("a long message is cut between words, on both sides", () => {
  const filler = "words ".repeat(100);
  const { before, quoted, after, whole } = passageOf(`${filler}Noor ${filler}`, 600, 604);
  expect([quoted, whole]).toEqual(["Noor", false]);
  expect(before).toMatch(/^…(words ){10,30}$/);
  expect(after).toMatch(/^( words){10,30}…$/);
});
