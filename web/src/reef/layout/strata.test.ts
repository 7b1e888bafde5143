import { expect, test } from "vitest";
import { ALL_KINDS, type Kind, type Tier } from "../../memory/kinds";
import type { Deposit } from "../readings";
import { type Box, overlaps } from "./geometry";
import { regionsOf } from "./regions";
import { GRAIN_PITCH, strataOf } from "./strata";

const measure = (text: string) => text.length * 6;
const DESK = { width: 1200, height: 740 };

function deposit(number: number, kind: Kind, tier: Tier, name = `name ${number}`): Deposit {
  const firstSeenAt = new Date(number * 1000).toISOString();
  const weight = (number % 7) / 7;
  return { id: `e${number}`, name, kind, tier, weight, pinned: false, mentionCount: 1, firstSeenAt };
}

/** Each listed entity stands for `times` that exist. */
function laidOut(entities: Deposit[], size = DESK, times = 1) {
  const counts = entities.map(({ kind, tier }) => ({ kind, tier, count: times }));
  return strataOf(
    { scope: "home", episodes: 1, counts, entities },
    regionsOf(size, true).strata as Box,
    measure,
  );
}

const crowd = Array.from({ length: 160 }, (_, number) =>
  deposit(
    number,
    ALL_KINDS[number % 11 < 8 ? number % 11 : 2] as Kind,
    number % 3 ? "L1" : "L0",
    number % 5 ? undefined : "a name that goes on and on ".repeat(20),
  ),
);

const holds = (outer: Box, { x, y, width, height }: Box) =>
  x >= outer.x - 0.01 &&
  y >= outer.y - 0.01 &&
  x + width <= outer.x + outer.width + 0.01 &&
  y + height <= outer.y + outer.height + 0.01;

test.each([{ width: 390, height: 600 }, { width: 860, height: 380 }, DESK, { width: 2340, height: 1280 }])(
  "at $width px each entity lies in its lane and its band, and nothing overlaps",
  (size) => {
    for (const times of [1, 900]) {
      const { grains, rests, lanes, bands } = laidOut(crowd, size, times);
      expect(grains.length).toBeGreaterThan(8);
      for (const { entity, box, label } of grains) {
        const { x, width } = lanes.find(({ kind }) => kind === entity.kind) as Box;
        const { y, height } = bands.find(({ tier }) => tier === entity.tier) as Box;
        expect(holds({ x, y, width, height }, box)).toBe(true);
        expect(GRAIN_PITCH + measure(label)).toBeLessThanOrEqual(box.width);
      }
      const boxes = [...grains.map(({ box }) => box), ...rests];
      expect(boxes.filter((a) => boxes.some((b) => a !== b && overlaps(a, b)))).toEqual([]);
    }
  },
);

test("a band is the taller the more it holds, and an empty one keeps a row", () => {
  const [shallow, middle, deep] = laidOut(crowd).bands;
  expect([shallow?.count, middle?.count, deep?.count]).toEqual([54, 106, 0]);
  expect(middle?.height).toBeGreaterThan(shallow?.height ?? 0);
  expect(shallow?.height).toBeGreaterThan(deep?.height ?? 0);
  expect(deep?.height).toBeGreaterThanOrEqual(19);
});

test("a full cell names its weightiest, and counts those that it cannot show", () => {
  const people = Array.from({ length: 150 }, (_, number) => deposit(number, "PERSON", "L1"));
  const { grains, rests } = laidOut(people);
  const named = grains.filter(({ label }) => label);
  expect(named.length).toBeGreaterThan(2);
  expect(named.every(({ entity }) => entity.weight === 6 / 7)).toBe(true);
  expect(rests.map(({ text }) => text)).toEqual([`+${150 - grains.length}`]);
});

test("a newcomer moves nobody, and a promotion sinks an entity within its lane", () => {
  const [ada, bo] = [deposit(1, "PERSON", "L0"), deposit(6, "PERSON", "L0")];
  const [alone] = laidOut([ada]).grains;
  expect(laidOut([bo, ada]).grains[0]).toEqual(alone);
  const [promoted] = laidOut([{ ...ada, tier: "L1" }]).grains;
  expect(promoted?.x).toBe(alone?.x);
  expect(promoted?.y).toBeGreaterThan(alone?.y ?? 0);
});

test("the strata take their room from the water, below the Deep", () => {
  const { water, deep, strata } = regionsOf(DESK, true);
  expect([deep.y, strata?.y]).toEqual([water.y + water.height, deep.y + deep.height]);
  expect(regionsOf(DESK).strata).toBeNull();
});
