import { expect, test } from "vitest";
import { SECOND } from "../time/instant";
import { step } from "./examples";
import { type Quarters, sweeper } from "./sweep";

const stretch = (from: number, to: number) => ({ from: from * SECOND, to: to * SECOND });

/** A log with a step every ten seconds, which gives the latest two at each instant, once it is let. */
function slowLog() {
  const [asked, played, answers] = [[] as number[][], [] as string[], [] as (() => void)[]];
  const stepsAt = async (instants: Quarters) => {
    const seconds = instants.map((instant) => instant / SECOND);
    asked.push(seconds);
    await new Promise<void>((resolve) => answers.push(resolve));
    return seconds.flatMap((at) => [at - 15, at - 5].map((start) => step(String(start), start)));
  };
  const sweep = sweeper(stepsAt, (steps) => played.push(...steps.map(({ id }) => id)));
  const answer = () => {
    answers.shift()?.();
    return new Promise((resolve) => setTimeout(resolve));
  };
  return { asked, played, sweep, answer };
}

test("a gap is sampled along its length, each step once and none from before it", async () => {
  const { played, sweep, answer } = slowLog();
  void sweep(stretch(100, 140));
  await answer();
  expect(played).toEqual(["105", "115", "125", "135"]);
});

test("all that a fast scrub passes while the server is busy is swept by one further question", async () => {
  const { asked, played, sweep, answer } = slowLog();
  for (const from of [0, 400, 800, 1200, 1600]) void sweep(stretch(from, from + 400));
  expect(asked).toEqual([[100, 200, 300, 400]]);

  await answer();
  await answer();
  expect(asked.slice(1)).toEqual([[800, 1200, 1600, 2000]]);
  expect(played).toEqual(expect.arrayContaining(["95", "795", "1195", "1595", "1995"]));

  void sweep(stretch(0, 40));
  expect(asked.at(-1)).toEqual([10, 20, 30, 40]);
});
