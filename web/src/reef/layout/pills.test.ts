import { expect, test } from "vitest";
import { FONTS, namePill } from "./pills";

const measure = (text: string, font: string) => text.length * (font === FONTS.tiny ? 5 : 6);

function lines(name: string, note = "") {
  const line = (text: string) => ({ text, font: FONTS.small, colour: "#ffffff" });
  return namePill(line(name), line(note), 72, measure).lines.map(({ text }) => text);
}

test("a name is wrapped or set smaller before it is cut", () => {
  expect(lines("Consistency Check")).toEqual(["Consistency", "Check"]);
  expect(lines("Speech Queue", "9 waiting")).toEqual(["Speech Queue", "9 waiting"]);
  expect(lines("Unpronounceability")[0]).toContain("…");
});
