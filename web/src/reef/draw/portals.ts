import { along, type Curve, tentacleCurve } from "../layout/geometry";
import type { Gate, Tentacle } from "../layout/portals";
import type { Step } from "../readings";
import { type Frame, RED } from "./frame";
import { drawPill } from "./text";

const OUTBOUND = "#6fe9ff";
const RETURN = "#ffc46b";
const RADIUS = 10;

function curveTo(frame: Frame, organism: string, gate: Gate): Curve | undefined {
  const home = frame.homeOf(organism);
  return home && tentacleCurve(home, frame.motion.ease(gate.key, gate), gate.portal.outside);
}

export function drawTentacles(frame: Frame, tentacles: readonly Tentacle[]): void {
  const { selected, hovered } = frame.emphasis;
  for (const { organism, gate, call } of tentacles) {
    const curve = curveTo(frame, organism, gate);
    if (!curve) continue;
    const presence = frame.presenceOf(organism);
    const picked = [gate.key, frame.scene.homes.get(organism)?.key ?? ""].some(
      (key) => selected.has(key) || key === hovered,
    );
    const running = call?.status === "RUNNING";
    const strength = frame.motion.fade(
      `${organism} ${gate.key}`,
      picked || running ? 0.55 : call ? 0.24 : 0.06,
      0,
    );
    frame.curve(curve, gate.colour, strength * presence, running ? 1.5 : 1);
    if (running) drawPulse(frame, curve, (0.55 + frame.seconds * 0.6) % 1, null, presence);
    // A bead stays where a call came back, so that a still picture shows it too.
    else if (call?.end && !frame.motion.acts.has(call.key))
      drawBead(frame, curve, 0.88, call, presence * 0.8);
  }
}

/** Out in the first half of a call's act, and back in the second. */
export function drawPulses(frame: Frame, gates: readonly Gate[]): void {
  for (const act of frame.motion.acts.values()) {
    const { step } = act;
    const gate = step.end === null ? undefined : gates.find(({ portal }) => portal.id === step.portalId);
    const curve = gate && curveTo(frame, step.organism, gate);
    const way = 2 * frame.motion.progress(act) + Number(act.sequel);
    if (!gate || !curve || way === 0 || way >= 2) continue;
    frame.curve(curve, gate.colour, 0.25 * Math.sin((way * Math.PI) / 2));
    drawPulse(frame, curve, way < 1 ? way : 2 - way, way < 1 ? null : step, frame.presenceOf(step.organism));
    frame.glow(curve[3], 34, step.status === "ERROR" ? RED : gate.colour, 1 - 3 * Math.abs(way - 1));
  }
}

/** `answered` is null on the way out. */
function drawPulse(frame: Frame, curve: Curve, share: number, answered: Step | null, presence: number): void {
  const alpha = presence * Math.min(1, 4 * Math.sin(share * Math.PI));
  for (let trail = 1; trail < 4; trail++) {
    const behind = along(curve, share + trail * (answered ? 0.014 : -0.014));
    frame.dot(behind, 2.2 - trail * 0.4, colourOf(answered), alpha * (0.7 - trail * 0.17));
  }
  drawBead(frame, curve, share, answered, alpha);
}

function drawBead(frame: Frame, curve: Curve, share: number, answered: Step | null, alpha: number): void {
  const at = along(curve, share);
  frame.glow(at, 12, colourOf(answered), alpha);
  if (answered?.status === "ERROR") frame.cross(at, 3.5, alpha);
  else if (answered) frame.ring(at, 2.6, RETURN, alpha, 1.5);
  else frame.dot(at, 2.4, "#eaffff", alpha);
}

function colourOf(answered: Step | null): string {
  return answered ? (answered.status === "ERROR" ? RED : RETURN) : OUTBOUND;
}

export function drawGate(frame: Frame, gate: Gate): void {
  const { key, colour, call, pill } = gate;
  const { pen, seconds } = frame;
  const at = frame.motion.ease(key, gate);
  const failed = call?.status === "ERROR";
  const spin = call?.status === "RUNNING" ? seconds * 3 : 0.6;
  frame.dot(at, RADIUS, "#04101f", 0.9);
  frame.glow(at, 26, failed ? RED : colour, frame.motion.fade(key, call ? 1 : 0.3));
  frame.ring(at, RADIUS, failed ? RED : colour, call ? 1 : 0.65, 1.6);
  if (failed) frame.cross(at, 3.5);
  for (const side of failed ? [] : [spin, spin + Math.PI]) {
    pen.beginPath();
    pen.arc(at.x, at.y, RADIUS / 2, side, side + 2);
    frame.stroke(colour, call ? 1 : 0.5, 1.2);
  }
  drawPill(pen, pill, { x: at.x, y: at.y + RADIUS + 4 });
  frame.halo(at, RADIUS + 4, key);
}
