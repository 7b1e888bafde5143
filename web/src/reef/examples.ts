import { SECOND } from "../time/instant";
import type { Organism, Step } from "./readings";

/** Made-up answers, for tests. */
export function organism(id: string, changes: Partial<Organism> = {}): Organism {
  const quiet = { silent: false, paused: false, alwaysOn: false, dormant: false };
  const blank = { creature: null, metric: null, progress: null, waitingFor: null };
  return { id, label: id, zone: "THINKING", state: "IDLE", ...quiet, ...blank, ...changes };
}

/** One that takes half a second, from the second `start`. */
export function step(id: string, start: number, changes: Partial<Step> = {}): Step {
  const times = { start: start * SECOND, end: (start + 0.5) * SECOND };
  const place = { key: id, traceId: "trace", parentId: "root", organism: "planner", portalId: null };
  return { id, kind: "MICRO_STEP", summary: id, status: "OK", ...place, ...times, ...changes };
}
