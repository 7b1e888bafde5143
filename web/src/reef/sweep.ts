import type { Instant } from "../time/instant";
import { joined, type Stretch, within } from "./passage";
import type { Step } from "./readings";

/** Where each quarter of a stretch ends. */
export type Quarters = [Instant, Instant, Instant, Instant];

/** One question is in flight at a time. What is passed meanwhile is joined into the next, so none is skipped. */
export function sweeper(stepsAt: (instants: Quarters) => Promise<Step[]>, play: (steps: Step[]) => void) {
  let waiting: Stretch | null = null;
  let asking = false;
  return async (gap: Stretch) => {
    waiting = joined(waiting, gap);
    if (asking) return;
    asking = true;
    while (waiting) {
      const stretch: Stretch = waiting;
      waiting = null;
      const at = (quarter: number) => Math.round(stretch.from + ((stretch.to - stretch.from) * quarter) / 4);
      play(within(await stepsAt([at(1), at(2), at(3), at(4)]), stretch));
    }
    asking = false;
  };
}
