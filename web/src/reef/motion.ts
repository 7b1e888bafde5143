import { between, clamp, type Point } from "./layout/geometry";
import type { Step } from "./readings";

/** A step being acted out once: its bubble rising, its pulse travelling. */
export interface Act {
  step: Step;
  began: number;
  /** Its start was acted out before, so only its end is left. */
  sequel: boolean;
}

export const ACT_SECONDS = 2.2;
export const MOST_ACTS = 64;
const EASE_SECONDS = 0.16;

/** All that the picture remembers from frame to frame. It keeps nothing that the last frame did not use. */
export class Motion {
  seconds = 0;
  still = false;
  acts = new Map<string, Act>();
  private remaining = 0;
  private frame = 0;
  private readonly places = new Map<string, { value: Point; frame: number }>();
  private readonly strengths = new Map<string, { value: number; frame: number }>();
  private running = new Set<string>();

  advance(seconds: number, still: boolean): void {
    this.remaining = still ? 0 : Math.exp((this.seconds - seconds) / EASE_SECONDS);
    [this.seconds, this.still] = [still ? 0 : seconds, still];
    for (const kept of [this.places, this.strengths]) {
      kept.forEach(({ frame }, key) => {
        if (frame !== this.frame) kept.delete(key);
      });
    }
    this.frame++;
    for (const [key, { began }] of this.acts)
      if (still || seconds - began > ACT_SECONDS) this.acts.delete(key);
  }

  /** Where something is on its way to `target`. What is new starts at `origin`. */
  ease(key: string, target: Point, origin = target): Point {
    const kept = this.entry(this.places, key, origin);
    if (kept.frame !== this.frame) kept.value = between(target, kept.value, this.remaining);
    kept.frame = this.frame;
    return kept.value;
  }

  /** The same for a strength, such as a brightness. */
  fade(key: string, target: number, origin = target): number {
    const kept = this.entry(this.strengths, key, origin);
    if (kept.frame !== this.frame) kept.value = target + (kept.value - target) * this.remaining;
    kept.frame = this.frame;
    return kept.value;
  }

  private entry<T>(kept: Map<string, { value: T; frame: number }>, key: string, value: T) {
    let entry = kept.get(key);
    if (!entry) {
      entry = { value, frame: -1 };
      kept.set(key, entry);
    }
    return entry;
  }

  /** Acts out steps in quick succession: an even sample of them, if they are many. */
  play(steps: readonly Step[], seconds: number): void {
    const count = Math.min(steps.length, MOST_ACTS / 2);
    for (let index = 0; index < count; index++) {
      const step = steps[Math.floor((index * steps.length) / count)] as Step;
      const sequel = this.running.delete(step.key) && step.status !== "RUNNING";
      if (step.status === "RUNNING") this.running.add(step.key);
      const began = seconds + index * Math.min(0.12, 0.7 / count);
      this.acts.set(step.key, { sequel, began, ...this.acts.get(step.key), step });
    }
    for (const kept of [this.acts, this.running]) {
      for (const key of kept.keys()) if (kept.size > MOST_ACTS) kept.delete(key);
    }
  }

  /** From 0 to 1. */
  progress({ began }: Act): number {
    return clamp((this.seconds - began) / ACT_SECONDS, 0, 1);
  }
}
