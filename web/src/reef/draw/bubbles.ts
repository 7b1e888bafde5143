import { along, clamp, type Point, tentacleCurve } from "../layout/geometry";
import { makesBubble, radiusOf } from "../layout/stream";
import type { Step } from "../readings";
import { temperament } from "../temperament";
import { type Frame, RED } from "./frame";
import { drawPill } from "./text";

const GHOST = new Path2D("M-8 9V-1A8 8 0 0 1 8 -1V9L5.3 6.3L2.7 9L0 6.3L-2.7 9L-5.3 6.3Z");
const COLOURS: Partial<Record<Step["kind"], string>> = {
  DECISION: "#ffd166",
  CHANGE: "#4be8bf",
  THOUGHT: "#c9bdf5",
};
const RISEN = 0.65;

export function drawBubbles(frame: Frame): void {
  const { pen, motion, scene } = frame;
  const lane = scene.regions.stream;
  for (const bubble of scene.bubbles) {
    const { step, radius, pill, box } = bubble;
    const id = `bubble ${step.key}`;
    const act = motion.acts.get(step.key);
    const risen = act && !act.sequel ? Math.min(1, motion.progress(act) / RISEN) : 1;
    const rest = motion.ease(id, bubble);
    const at = rising(frame, step, rest, risen);
    const presence = frame.presenceOf(step.organism);
    const age = 1 - 0.55 * (bubble.x / lane.width) ** 2;
    drawBubble(frame, step, at, Math.min(1, risen * 8) * age * Math.max(0.4, presence));
    frame.halo(at, radius + 4.5, step.key, id);
    // Words wait until their neighbours have made room.
    const words = motion.fade(id, pill && risen > 0.25 ? Math.max(0.74, presence) : 0, -2);
    if (pill && words > 0) {
      pen.globalAlpha = words;
      const x = rest.x - bubble.x + box.x + box.width - pill.width / 2;
      drawPill(pen, pill, { x, y: rest.y - pill.height / 2 }, "left");
      pen.globalAlpha = 1;
    }
  }

  // What was only passed rises too, but finds no place in the stream, and bursts.
  for (const act of motion.acts.values()) {
    const { step } = act;
    const home = frame.homeOf(step.organism);
    if (!home || act.sequel || !makesBubble(step) || scene.bubbles.some((each) => each.step.key === step.key))
      continue;
    const risen = Math.min(1, motion.progress(act) / RISEN);
    const surface = { x: home.x + 140 * (temperament(step.key) - 0.5), y: lane.y + lane.height };
    drawBubble(
      frame,
      step,
      rising(frame, step, surface, risen),
      clamp(2 * Math.sin(risen * Math.PI), 0, 0.8),
    );
  }
}

function rising(frame: Frame, step: Step, to: Point, risen: number): Point {
  const home = risen < 1 && frame.homeOf(step.organism);
  if (!home) return to;
  const { x, y } = along(tentacleCurve(home, to, true), risen * risen * (3 - 2 * risen));
  return { x: x + 5 * (1 - risen) * Math.sin(risen * 14), y };
}

function drawBubble(frame: Frame, step: Step, at: Point, alpha: number): void {
  if (alpha < 0.02) return;
  const { pen, seconds } = frame;
  const radius = radiusOf(step);
  if (step.kind === "WITHHELD") {
    pen.save();
    pen.translate(at.x, at.y + Math.sin(seconds * 1.3));
    pen.globalAlpha = alpha;
    pen.fillStyle = "#d9d2ff2e";
    pen.fill(GHOST);
    pen.setLineDash([2, 2.6]);
    pen.strokeStyle = "#d9d2ff";
    pen.lineWidth = 1.1;
    pen.stroke(GHOST);
    for (const x of [-3, 3]) frame.dot({ x, y: -1 }, 1.2, "#efeaff", alpha);
    pen.restore();
    return;
  }
  const colour = step.status === "ERROR" ? RED : (COLOURS[step.kind] ?? "#7fdcff");
  frame.glow(at, radius * 2.2, colour, alpha * 0.45);
  frame.ring(at, radius, colour, alpha * 0.9);
  frame.dot({ x: at.x - radius * 0.36, y: at.y - radius * 0.38 }, radius * 0.18, "#ffffff", alpha * 0.85);
  if (step.status === "ERROR") frame.cross(at, radius * 0.4, alpha);
  if (step.status === "RUNNING") frame.dot(at, radius * (0.36 + 0.08 * Math.sin(seconds * 3)), colour, alpha);
}
