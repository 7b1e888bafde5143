import { along, type Curve, currentCurve, distance } from "../layout/geometry";
import { type Frame, GOLD } from "./frame";

const BLUE = "#5ad6f0";
const ORANGE = "#ff9436";
const FUNNEL = new Path2D("M-7 -7L0 -1.5L7 -7V7L0 1.5L-7 7Z");

export function drawCurrents(frame: Frame): void {
  const { pen, emphasis, seconds } = frame;
  for (const { key, current, from, to, knot } of frame.scene.flows) {
    const middle = knot ?? 0.5;
    const { flowing, bottleneck } = current;
    const curve = currentCurve(frame.bodyOf(from), frame.bodyOf(to), from.seat.radius * 1.2);
    const presence = Math.min(frame.presenceOf(current.source), frame.presenceOf(current.target));
    const colour = bottleneck ? ORANGE : BLUE;
    const inTrace = emphasis.cast !== null && presence === 1;
    const lit = flowing || bottleneck || inTrace || [key, from.key, to.key].includes(emphasis.hovered ?? "");
    const strength = presence * frame.motion.fade(key, lit ? 0.6 : 0.15, 0);

    if (emphasis.selected.has(key)) {
      frame.curve(curve, GOLD, 0.18, 7);
      frame.curve(curve, GOLD, 1, 1.6);
      frame.halo(along(curve, middle), bottleneck ? 14 : 8, key);
    } else {
      if (flowing) frame.curve(curve, colour, strength * 0.16, 6);
      frame.curve(curve, colour, strength, lit ? 1.3 : 1);
    }
    traceArrow(pen, curve);
    frame.stroke(emphasis.selected.has(key) ? GOLD : colour, Math.min(1, strength * 1.6), 1.2);

    const length = Math.max(40, distance(curve[0], curve[3]));
    const count = flowing ? Math.min(5, 2 + Math.floor(length / 110)) : 0;
    for (let index = 0; index < count; index++) {
      const share = ((seconds * 70) / length + (index + 0.5) / count) % 1;
      // At a bottleneck they slow down and crowd before the funnel.
      const at = along(curve, bottleneck ? (middle - 0.02) * (1 - (1 - share) ** 2) : share);
      const alpha = presence * Math.min(1, 5 * Math.sin(share * Math.PI));
      frame.spark(at, colour, bottleneck ? "#ffd9b3" : "#e4fbff", alpha);
    }
    if (bottleneck) {
      frame.glow(along(curve, middle), 26, ORANGE, 0.8);
      stamp(frame, curve, middle, () => {
        pen.fillStyle = ORANGE;
        pen.fill(FUNNEL);
      });
    }
  }
}

function traceArrow(pen: CanvasRenderingContext2D, [, , behind, tip]: Curve): void {
  const length = distance(behind, tip) || 1;
  const [x, y] = [(tip.x - behind.x) / length, (tip.y - behind.y) / length];
  pen.beginPath();
  pen.moveTo(tip.x - 5 * x + 3.5 * y, tip.y - 5 * y - 3.5 * x);
  pen.lineTo(tip.x, tip.y);
  pen.lineTo(tip.x - 5 * x - 3.5 * y, tip.y - 5 * y + 3.5 * x);
}

/** Draws at a place on the curve, facing along it. */
function stamp({ pen }: Frame, curve: Curve, share: number, draw: () => void): void {
  const [behind, at] = [along(curve, share - 0.02), along(curve, share)];
  pen.save();
  pen.translate(at.x, at.y);
  pen.rotate(Math.atan2(at.y - behind.y, at.x - behind.x));
  draw();
  pen.restore();
}
