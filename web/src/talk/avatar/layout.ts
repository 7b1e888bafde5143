import type { Point } from "../../reef/layout/geometry";
import type { Call } from "../readings";

/** The droplets of the reply in hand. Times are in seconds. */
export interface Flock {
  drops: readonly { born: number; status: Call["status"] }[];
  /** When the answer begins to draw them in; null until there is one. */
  gathered: number | null;
}

/** In a square from -1 to 1. */
export interface Shape {
  outline: Point[];
  droplets: (Point & { radius: number; status: Call["status"] })[];
}

export const NO_FLOCK: Flock = { drops: [], gathered: null };

export const BODY = 0.5;
export const ORBIT = 0.82;
const DROPLET = 0.11;
const POINTS = 48;
const EMERGE = 0.35;
const GATHER = 0.6;
const STAGGER = 0.12;
/** Each is out for at least this long, since a call may be over before the next frame. */
const LEAST_ORBIT = 1.2;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
const PHI = (1 + Math.sqrt(5)) / 2;

export function noticed(
  flock: Flock,
  calls: readonly Call["status"][],
  answered: boolean,
  now: number,
): Flock {
  const drops = calls.map((status, index) => ({
    born: flock.drops[index]?.born ?? now + (index - flock.drops.length) * STAGGER,
    status,
  }));
  const earliest = Math.max(flock.gathered ?? now, ...drops.map(({ born }) => born + LEAST_ORBIT));
  return { drops, gathered: answered ? earliest : null };
}

export function shapeAt({ drops, gathered }: Flock, now: number): Shape {
  const drawnIn = gathered === null ? 0 : eased((now - gathered) / GATHER);
  const droplets = drops.flatMap(({ born, status }, index) => {
    const out = eased((now - born) / EMERGE) * (1 - drawnIn);
    return out > 0 ? droplet(index, drops.length, now * 1.5, out, status) : [];
  });
  const swell = drops.length > 0 ? 0.12 * Math.sin(Math.PI * drawnIn) : 0;
  return { outline: outlineAt(now, swell), droplets };
}

/** With reduced motion: the droplets stand around it until the answer is there. */
export function stillShape({ drops, gathered }: Flock): Shape {
  const shown = gathered === null ? drops : [];
  return {
    outline: outlineAt(0, 0),
    droplets: shown.map(({ status }, index) => droplet(index, drops.length, 0, 1, status)),
  };
}

function droplet(index: number, count: number, turned: number, out: number, status: Call["status"]) {
  const angle = index * GOLDEN_ANGLE + turned - Math.PI / 4;
  const distance = BODY * 0.6 + (ORBIT - BODY * 0.6) * out;
  const radius = DROPLET * Math.min(1, 10 / count);
  return { x: distance * Math.cos(angle), y: distance * Math.sin(angle), radius, status };
}

// The waves' speeds have no common measure, so the body never repeats itself.
function outlineAt(now: number, swell: number): Point[] {
  return Array.from({ length: POINTS }, (_, index) => {
    const angle = (2 * Math.PI * index) / POINTS;
    const waves =
      0.07 * Math.sin(2 * angle + 0.7 * now) +
      0.06 * Math.sin(3 * angle - 0.7 * PHI * now + 1) +
      0.025 * Math.sin(5 * angle + Math.SQRT2 * now);
    const radius = BODY * (1 + swell + waves);
    return { x: radius * Math.cos(angle), y: radius * Math.sin(angle) };
  });
}

function eased(share: number): number {
  const within = Math.min(1, Math.max(0, share));
  return within * within * (3 - 2 * within);
}
