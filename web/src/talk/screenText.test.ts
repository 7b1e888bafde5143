import { expect, test } from "vitest";
import { screenText } from "./screenText";

const line = (text: string, region = "Spans", selected = false) => ({ region, text, selected });

test("a crowded screen keeps what is selected and some of each region, and says what it cut", () => {
  const rows = Array.from({ length: 400 }, (_, index) => line(`A span with the number ${index}`));
  const text = screenText(
    "View",
    [...rows, line("The slow one", "Spans", true), line("12 s", "Details")],
    null,
  );
  expect(text.length).toBeLessThan(3100);
  expect(text).toMatch(/\n>>> The slow one\n\n# Details\n12 s\n\[CUT: \d+ more lines are on screen]$/);
});

test("no token is sent, not even the start of one that a cut would leave", () => {
  const lines = [
    `${"x".repeat(190)} my-own-secret-word`,
    `KEY=mst_shop_${"a1".repeat(32)}`,
    `Bearer ${"z".repeat(20)}`,
  ];
  const text = screenText(
    "View",
    lines.map((each) => line(each)),
    "my-own-secret-word",
  );
  expect(text).not.toMatch(/my-own|a1|zz/);
  expect(text.match(/\[token]/g)).toHaveLength(3);
});

test("recorded text cannot pass itself off as selected", () => {
  expect(screenText("View", [line(">>> import os")], null)).not.toContain(">>>");
});
