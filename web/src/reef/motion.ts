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
  private before = new Map<string, Point>();
  private places = new Map<string, Point>();
  private running = new Set<string>();

  advance(seconds: number, still: boolean): void {
    this.remaining = still ? 0 : Math.exp((this.seconds - seconds) / EASE_SECONDS);
    [this.seconds, this.still] = [still ? 0 : seconds, still];
    [this.before, this.places] = [this.places, new Map()];
    for (const [key, { began }] of this.acts)
      if (still || seconds - began > ACT_SECONDS) this.acts.delete(key);
  }

  /** Where something is on its way to `target`. What is new starts at `origin`. */
  ease(key: string, target: Point, origin = target): Point {
    const place = this.places.get(key) ?? between(target, this.before.get(key) ?? origin, this.remaining);
    this.places.set(key, place);
    return place;
  }

  /** The same for a strength, such as a brightness. */
  fade(key: string, target: number, origin = target): number {
    return this.ease(`${key} fade`, { x: target, y: 0 }, { x: origin, y: 0 }).x;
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
