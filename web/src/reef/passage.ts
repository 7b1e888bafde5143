import { type Instant, SECOND } from "../time/instant";
import type { Step } from "./readings";

/** The latest steps as of one instant, newest first. */
export interface Sighting {
  at: Instant;
  live: boolean;
  steps: readonly Step[];
  /** There is none from this instant on that `steps` lacks. */
  wholeFrom: Instant;
}

export interface Stretch {
  from: Instant;
  to: Instant;
}

export interface Passage {
  /** In the order in which they were passed. */
  steps: Step[];
  /** What was passed too, but is in neither sighting. */
  gap: Stretch | null;
}

/** Exporters send in batches, so news can be this old. Anything older is history, however new to us. */
const FRESH = 30 * SECOND;

/** What happened between two sightings, whichever is the earlier. */
export function passageBetween(before: Sighting, after: Sighting): Passage {
  if (before.live && after.live) {
    const seen = new Map(before.steps.map(({ key, status }) => [key, status]));
    const isNews = (step: Step) =>
      seen.get(step.key) !== step.status && (step.end ?? step.start) > after.at - FRESH;
    return { steps: after.steps.filter(isNews).reverse(), gap: null };
  }
  const [earlier, later] = before.at <= after.at ? [before, after] : [after, before];
  const steps = within(later.steps, { from: earlier.at, to: later.at });
  return {
    steps: later === after ? steps.reverse() : steps,
    gap: later.wholeFrom > earlier.at ? { from: earlier.at, to: later.wholeFrom } : null,
  };
}

/** Each that began or ended in the stretch, once. */
export function within(steps: readonly Step[], { from, to }: Stretch): Step[] {
  const inside = (instant: Instant | null) => instant !== null && instant > from && instant <= to;
  const found = steps.filter(({ start, end }) => inside(start) || inside(end));
  return [...new Map(found.map((step) => [step.key, step])).values()];
}

export function joined(one: Stretch | null, other: Stretch): Stretch {
  return one ? { from: Math.min(one.from, other.from), to: Math.max(one.to, other.to) } : other;
}
