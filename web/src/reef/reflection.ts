import { type Instant, SECOND } from "../time/instant";
import type { Organism, Step } from "./readings";

export const MEDITATION = "mindscape.meditation";

/** Long enough to come over from the page on which a change was approved. */
const RIPPLES_FOR = 20 * SECOND;
const MOST_RIPPLES = 4;

export function isMeditating(organisms: readonly Pick<Organism, "id" | "state" | "silent">[]): boolean {
  return organisms.some(({ id, state, silent }) => id === MEDITATION && state === "ACTIVE" && !silent);
}

export function isSelfModification({ organism, kind }: Pick<Step, "organism" | "kind">): boolean {
  return organism === MEDITATION && kind === "CHANGE";
}

/** The self-modifications that still ripple at an instant. */
export function rippling<Seen extends Pick<Step, "organism" | "kind" | "start">>(
  steps: readonly Seen[],
  now: Instant,
): Seen[] {
  return steps.filter((it) => isSelfModification(it) && now - it.start < RIPPLES_FOR).slice(0, MOST_RIPPLES);
}
