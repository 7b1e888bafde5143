import { expect, test } from "vitest";
import { formatBytes, formatShare, standingOfCurrent, standingOfOrganism, standingOfSpan } from "./words";

test("a dormant or silent organism is not called idle", () => {
  const word = (silent: boolean, dormant: boolean) =>
    standingOfOrganism({ state: "IDLE", silent, dormant }).word;
  expect([word(false, false), word(true, false), word(true, true)]).toEqual(["Idle", "Silent", "Dormant"]);
});

test("a withheld action is not called done", () => {
  expect(standingOfSpan({ kind: "WITHHELD", status: "OK" }).word).toBe("Not done");
  expect(standingOfSpan({ kind: "TOOL", status: "OK" }).word).toBe("Done");
});

test("a jam outranks the flow behind it, and names the one who takes nothing", () => {
  const { word, meaning } = standingOfCurrent({ flowing: true, bottleneck: true }, "Ear", "Scribe");
  expect(word).toBe("Jammed");
  expect(meaning).toContain("Scribe is idle");
});

test("a rare error is not rounded away", () => {
  expect([0, 0.001, 0.25, 0.999, 1].map(formatShare)).toEqual(["0%", "<1%", "25%", ">99%", "100%"]);
});

test("bytes take the largest unit that they fill", () => {
  expect([0, 1023, 1536, 2 ** 33].map(formatBytes)).toEqual(["0 B", "1023 B", "1.5 KiB", "8 GiB"]);
});
