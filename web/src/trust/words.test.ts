import { expect, test } from "vitest";
import type { Change } from "./reading";
import { formatScore, formatShare, tellEvidence } from "./words";

test("a score just short of a mark does not read as the mark", () => {
  expect([0.89996, 0.9, 0.05].map(formatScore)).toEqual(["0.899", "0.900", "0.050"]);
});

test("no evidence is not a share of nothing", () => {
  expect([null, 0].map(formatShare)).toEqual(["No evidence yet", "0%"]);
});

test("evidence counts each action by its last word", () => {
  const said = (id: string, word: Change["word"]) => ({ action: { id }, word }) as Change;
  const changes = [said("a", null), said("a", "FAILED"), said("b", "APPROVED"), said("a", "APPROVED")];
  expect(tellEvidence(changes)).toBe("1 approved, 1 failed");
});
