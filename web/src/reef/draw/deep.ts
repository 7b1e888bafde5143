import type { Ember } from "../layout/deep";
import { between, TURN } from "../layout/geometry";
import { type Frame, RED } from "./frame";
import { paint } from "./pictures";

const VIOLET = "#9d8cff";
const MINT = "#06d6a0";
const CURTAIN = { width: 1200, height: 90 };

let curtain: ImageBitmap | undefined;

/** Two copies of one curtain slide over each other, which makes it shimmer. */
export function drawAurora(frame: Frame, strength: number): void {
  const { pen, seconds } = frame;
  const alpha = frame.motion.fade("aurora", strength, 0);
  if (alpha < 0.02) return;
  curtain ??= paint(CURTAIN.width, CURTAIN.height, paintCurtain);
  const { width } = frame.scene.regions;
  for (const layer of [0, 1]) {
    const slide = 0.15 + 0.15 * Math.sin(seconds * 0.12 + layer * Math.PI);
    pen.globalAlpha = alpha * (0.5 + 0.12 * Math.sin(seconds * 0.7 + layer * 2));
    pen.drawImage(curtain, -width * (slide + layer * 0.4), -6, width * (1.3 + layer * 0.4), 84 + layer * 22);
  }
  pen.globalAlpha = 1;
}

function paintCurtain(pen: CanvasRenderingContext2D): void {
  for (let x = 0; x < CURTAIN.width; x++) {
    const hem = 62 + 16 * Math.sin(x / 83) + 8 * Math.sin(x / 37 + 1);
    const ray = pen.createLinearGradient(0, 0, 0, hem);
    ray.addColorStop(0, `${VIOLET}18`);
    ray.addColorStop(0.45, "#5aa8f050");
    ray.addColorStop(0.8, `${MINT}90`);
    ray.addColorStop(1, `${MINT}00`);
    pen.globalAlpha = 0.6 + 0.3 * Math.sin(x / 61) + 0.1 * Math.sin(x / 3.1) * Math.sin(x / 7.7);
    pen.fillStyle = ray;
    pen.fillRect(x, 0, 1, hem);
  }
}

export function drawEmbers(frame: Frame, embers: readonly Ember[]): void {
  const { pen, motion, seconds, emphasis } = frame;
  for (const ember of embers) {
    const { step, radius } = ember;
    const id = `ember ${step.key}`;
    const [at, home] = [motion.ease(id, ember), frame.homeOf(step.organism)];
    const heat = motion.fade(id, ember.heat * frame.presenceOf(step.organism), 0);
    const running = step.status === "RUNNING";
    const colour = step.status === "ERROR" ? RED : running ? MINT : VIOLET;
    if (home && (running || emphasis.selected.has(step.key) || emphasis.hovered === id)) {
      pen.setLineDash([1, 7]);
      pen.lineDashOffset = running ? -seconds * 24 : 0;
      const { y } = between(home, at, 0.6);
      frame.curve([home, { x: home.x, y }, { x: at.x, y }, at], colour, 0.7, 1.6);
      pen.setLineDash([]);
      pen.lineDashOffset = 0;
    }
    frame.glow(at, radius * 8, colour, heat, radius * 5);
    if (step.status === "ERROR") frame.cross(at, 4);
    else frame.dot(at, radius * 0.7, running ? "#d6fff3" : "#d5ceff", 0.35 + 0.65 * heat);
    for (let spark = 0; running && spark < 5; spark++) {
      const angle = seconds * 1.6 + (spark / 5) * TURN;
      frame.dot({ x: at.x + 12 * Math.cos(angle), y: at.y + 7 * Math.sin(angle) }, 1, "#d6fff3", heat);
    }
    frame.halo(at, 11, step.key, id);
  }

  // A call that is over by the time it is seen sinks as one spark.
  const { deep } = frame.scene.regions;
  for (const act of motion.acts.values()) {
    const home = act.step.kind === "LLM" && act.step.end && !act.sequel && frame.homeOf(act.step.organism);
    if (!home) continue;
    const sunk = Math.min(1, 2 * motion.progress(act));
    const bed = embers.find(({ step }) => step.key === act.step.key) ?? {
      x: home.x,
      y: deep.y + deep.height / 2,
    };
    const [at, alpha] = [between(home, bed, sunk), Math.abs(Math.sin(sunk * Math.PI))];
    frame.glow(at, 14, VIOLET, alpha);
    frame.dot(at, 2, "#efeaff", alpha);
  }
}
