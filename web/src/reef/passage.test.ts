import { expect, test } from "vitest";
import { SECOND } from "../time/instant";
import { step } from "./examples";
import { ACT_SECONDS, MOST_ACTS, Motion } from "./motion";
import { passageBetween, type Sighting } from "./passage";

function sighting(at: number, starts: number[], changes: Partial<Sighting> = {}): Sighting {
  const steps = starts.map((start) => step(String(start), start));
  return { at: at * SECOND, live: false, steps, wholeFrom: Number.NEGATIVE_INFINITY, ...changes };
}

const passed = (before: Sighting, after: Sighting) => passageBetween(before, after).steps.map(({ id }) => id);

test("a move sweeps what lies between, in the order of its direction", () => {
  const [early, late] = [sighting(15, [10]), sighting(45, [40, 30, 20, 10])];
  expect(passed(early, late)).toEqual(["20", "30", "40"]);
  expect(passed(late, early)).toEqual(["40", "30", "20"]);
  expect(passageBetween(early, late).gap).toBeNull();
});

test("a leap past more than a page leaves a gap to sample, in either direction", () => {
  const [early, late] = [sighting(15, [10]), sighting(900, [800, 700], { wholeFrom: 700 * SECOND })];
  const gap = { from: 15 * SECOND, to: 700 * SECOND };
  expect([passageBetween(early, late).gap, passageBetween(late, early).gap]).toEqual([gap, gap]);
});

test("live, only fresh steps are news: neither those seen nor imported history", () => {
  const live = { live: true };
  expect(passed(sighting(1000, [995], live), sighting(1001, [999, 995, 500, 400], live))).toEqual(["999"]);
});

test("however much is swept, a bounded sample of all of it is acted out, and then forgotten", () => {
  const motion = new Motion();
  const many = Array.from({ length: 5000 }, (_, index) => step(String(index), index));
  for (let round = 0; round < 10; round++) motion.play(many.slice(round), 0);
  const starts = [...motion.acts.values()].map((act) => act.step.start / SECOND);
  expect(starts).toHaveLength(MOST_ACTS);
  expect([Math.min(...starts) < 100, Math.max(...starts) > 4800]).toEqual([true, true]);

  motion.advance(ACT_SECONDS + 1, false);
  expect(motion.acts.size).toBe(0);
});
