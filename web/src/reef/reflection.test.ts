import { expect, test } from "vitest";
import { MINUTE, SECOND } from "../time/instant";
import { rippleOf } from "./layout/ripples";
import { isMeditating, MEDITATION, rippling } from "./reflection";

const SIZE = { width: 1000, height: 700 };

test("the reef glows only while meditation itself is active, and still reports", () => {
  const active = { id: MEDITATION, state: "ACTIVE", silent: false } as const;
  const cases = [
    active,
    { ...active, id: "ada" },
    { ...active, silent: true },
    { ...active, state: "IDLE" as const },
  ];
  expect(cases.map((it) => isMeditating([it]))).toEqual([true, false, false, false]);
});

test("only a recent change by meditation ripples", () => {
  const change = { organism: MEDITATION, kind: "CHANGE", start: MINUTE } as const;
  const others = [
    { ...change, organism: "ada" },
    { ...change, kind: "MILESTONE" as const },
    { ...change, start: 0 },
  ];
  expect(rippling([...others, change], MINUTE + SECOND)).toEqual([change]);
});

test("a ripple stays near its organism, and the soul's is slower and reaches the farthest corner", () => {
  const home = { body: { x: 200, y: 600 }, seat: { radius: 30 } };
  const [small, soul] = [rippleOf(home, SIZE, false), rippleOf(home, SIZE, true)];
  expect(small).toMatchObject({ x: 200, y: 600, reach: 150 });
  expect(soul).toMatchObject({ x: 200, y: 600, reach: 1000 });
  expect(soul.seconds).toBeGreaterThan(small.seconds);
});

test("without a body it spreads from the middle", () => {
  expect(rippleOf(undefined, SIZE, false)).toMatchObject({ x: 500, y: 350 });
});
