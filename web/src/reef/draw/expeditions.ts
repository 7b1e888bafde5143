import type { Expedition } from "../layout/expeditions";
import { tentacleCurve } from "../layout/geometry";
import type { Step } from "../readings";
import type { Frame } from "./frame";
import { drawPill } from "./text";

const TEAL = "#64e6d0";
const SWIMMER = new Path2D("M9 0Q2 -7 -5 -1L-10 -4.5L-8 0L-10 4.5L-5 1Q2 7 9 0Z");

export function drawTether(frame: Frame, { lead, box, running }: Expedition): void {
  const home = frame.homeOf(lead.organism);
  if (!home) return;
  frame.pen.setLineDash([3, 5]);
  const curve = tentacleCurve(home, { x: box.x + box.width / 2, y: box.y + box.height - 3 }, true);
  frame.curve(curve, TEAL, (running ? 0.55 : 0.22) * frame.presenceOf(lead.organism));
  frame.pen.setLineDash([]);
}

/** Its name, a breadcrumb for each step, and the swimmer: facing out while it works, and home when done. */
export function drawExpedition(frame: Frame, expedition: Expedition): void {
  const { lead, box, pill, crumbs, running, badge } = expedition;
  const { pen, motion, seconds } = frame;
  const id = `expedition ${lead.key}`;
  const start = motion.ease(id, { x: box.x + box.width, y: box.y + box.height / 2 });
  const head = motion.ease(`${id} head`, expedition.head, frame.homeOf(lead.organism));
  const stops = crumbs.map((crumb) => ({
    step: crumb.step,
    ...motion.ease(`crumb ${crumb.step.key}`, crumb),
  }));
  const alpha = Math.max(0.4, frame.presenceOf(lead.organism));

  pen.beginPath();
  for (const { x, y } of [start, ...stops, head]) pen.lineTo(x, y);
  frame.stroke(TEAL, 0.35 * alpha, 1);
  drawPill(pen, pill, { x: start.x - pill.width / 2, y: start.y - pill.height / 2 });
  for (const { step, ...at } of stops) {
    if (step.status === "ERROR") frame.cross(at, 3.5, alpha);
    else if (step.status === "RUNNING") frame.ring(at, 4, colourOf(step), alpha, 1.5);
    else frame.dot(at, 3.4, colourOf(step), alpha);
    frame.halo(at, 8.5, step.key, `crumb ${step.key}`);
  }

  frame.glow(head, 22, TEAL, alpha * (running ? 0.9 : 0.4));
  pen.save();
  pen.translate(head.x, head.y);
  pen.scale(running ? 1 : -1, 1);
  pen.rotate(running ? 0.16 * Math.sin(seconds * 5) : 0);
  pen.globalAlpha = alpha;
  pen.fillStyle = TEAL;
  pen.fill(SWIMMER);
  frame.dot({ x: 4.5, y: -0.7 }, 1, "#04101f");
  pen.restore();
  if (badge) {
    const top = { x: head.x + 13 + badge.width / 2, y: head.y - badge.height / 2 };
    drawPill(pen, badge, top);
    pen.beginPath();
    pen.roundRect(top.x - badge.width / 2, top.y, badge.width, badge.height, 7);
    frame.stroke("#ffd166", 0.7 * alpha, 1);
  }
  if (expedition.kind === "Subagent") frame.halo(head, 13, lead.key, id);
}

/** Blue for searching, green for reading and doing, violet for a model's thinking. */
function colourOf({ kind, portalId }: Step): string {
  if (kind === "LLM") return "#b3a6ff";
  return kind === "RETRIEVAL" || portalId?.includes("search") ? "#6eb8ff" : "#6fe3a5";
}
