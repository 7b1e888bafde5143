import { type Instant, SECOND } from "../../time/instant";
import { ageOf, type Step } from "../readings";
import { type Box, clamp, type Point } from "./geometry";
import { LATELY } from "./stream";

/** A model call, as a light below the organism that made it. */
export interface Ember extends Point {
  step: Step;
  radius: number;
  /** 1 while it runs, and less as it ages. */
  heat: number;
}

export const EMBER_PITCH = 26;
// Room for the two buttons on the left, and for the caption on the right.
const MARGIN = { left: 208, right: 84 };

/** Newest first. The longer a call took, the larger it is. */
export function embersOf(
  steps: readonly Step[],
  deep: Box,
  now: Instant,
  bodyOf: (organism: string) => Point | undefined,
): Ember[] {
  const count = Math.max(0, Math.floor((deep.width - MARGIN.left - MARGIN.right) / EMBER_PITCH));
  const free = Array.from({ length: count }, (_, index) => MARGIN.left + (index + 0.5) * EMBER_PITCH);
  return steps
    .filter((step) => step.kind === "LLM" && ageOf(step, now) < LATELY)
    .slice(0, Math.min(16, count))
    .reverse()
    .map((step) => {
      const above = bodyOf(step.organism)?.x ?? deep.width / 2;
      const [x = 0] = free.sort((a, b) => Math.abs(a - above) - Math.abs(b - above)).splice(0, 1);
      const [age, seconds] = [
        ageOf(step, now),
        ((step.end ?? step.start + 3 * SECOND) - step.start) / SECOND,
      ];
      const size = clamp(Math.log2(1 + seconds) / 5, 0, 1);
      const heat = step.status === "RUNNING" ? 1 : age < 15 * SECOND ? 0.7 : age < 120 * SECOND ? 0.45 : 0.25;
      return { step, heat, x, y: deep.y + deep.height * (0.45 + 0.25 * size), radius: 2.5 + 4 * size };
    })
    .reverse();
}

/** How bright the aurora is, from 0 to 1. It is dark unless a model has been at work within seconds. */
export function auroraOf(embers: readonly Ember[]): number {
  return clamp(
    embers.reduce((sum, { heat }) => sum + (heat === 1 ? 0.65 : heat > 0.5 ? 0.3 : 0), 0),
    0,
    1,
  );
}
