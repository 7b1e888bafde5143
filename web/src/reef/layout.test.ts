import { describe, expect, test } from "vitest";
import { type Box, layOut } from "./layout";
import type { Organism } from "./organism";

function organisms(zone: Organism["zone"], count: number): Organism[] {
  return Array.from({ length: count }, (_, index) => ({
    id: `${zone} ${index}`,
    name: `${zone} ${index}`,
    kind: "AGENT",
    zone,
    state: "IDLE",
    metric: null,
    reasoning: null,
    lastActiveAt: null,
  }));
}

function sharedArea(a: Box, b: Box): number {
  const across = Math.min(a.x + a.width, b.x + b.width) - Math.max(a.x, b.x);
  const down = Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y);
  return Math.max(0, across) * Math.max(0, down);
}

const phone = { width: 390, height: 300 };
const desk = { width: 1440, height: 290 };

describe.each([phone, desk, { width: 2560, height: 520 }])("at $width × $height", (size) => {
  test.each([
    [0, 1, 0],
    [1, 3, 2],
    [0, 14, 1],
    [40, 120, 40],
  ])(
    "%d, %d and %d organisms keep apart, stay in their zones and are all counted",
    (heard, thought, acted) => {
      const all = [
        ...organisms("LISTENING", heard),
        ...organisms("THINKING", thought),
        ...organisms("ACTING", acted),
      ];
      const { cells, bands } = layOut(all, size);
      for (const band of bands) {
        const own = cells.filter(({ organism }) => organism.zone === band.zone);
        const members = all.filter(({ zone }) => zone === band.zone);
        expect(own.length + band.hidden).toBe(members.length);
        expect(own.length > 0).toBe(members.length > 0);
        for (const cell of own) expect(sharedArea(cell, band)).toBeCloseTo(cell.width * cell.height);
      }
      const overlaps = cells.flatMap((a, index) => cells.slice(0, index).map((b) => sharedArea(a, b)));
      expect(Math.max(0, ...overlaps)).toBeCloseTo(0);
    },
  );
});

test("neither the order of arrival nor a change of state moves anyone", () => {
  const all = organisms("THINKING", 5);
  const stirred = all.toReversed().map((it, index): Organism => (index ? it : { ...it, state: "ACTIVE" }));
  const places = (list: Organism[]) =>
    layOut(list, desk).cells.map(({ organism, x, y }) => [organism.id, x, y]);
  expect(places(stirred)).toEqual(places(all));
});

test("in a crowd, whoever is at work keeps a place", () => {
  const crowd = organisms("ACTING", 50).map(
    (it, index): Organism => (index === 49 ? { ...it, state: "BLOCKED" } : it),
  );
  const { cells } = layOut(crowd, phone);
  expect(cells.length).toBeLessThan(50);
  expect(cells.map(({ organism }) => organism.id)).toContain("ACTING 49");
});

test("a canvas that has not been measured yet places no one", () => {
  expect(layOut(organisms("THINKING", 3), { width: 0, height: 0 }).cells).toEqual([]);
});
