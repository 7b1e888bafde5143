import { creatureOf } from "../../creatures";
import { clamp } from "../layout/geometry";
import { LABEL_HEIGHT } from "../layout/lattice";
import { isBusy, LOOKS, moodOf } from "../looks";
import type { Organism } from "../readings";
import type { Figure } from "../scene";
import { CUES } from "./cues";
import { type Frame, GOLD } from "./frame";
import { REACH, type Sprites } from "./sprites";
import { drawPill } from "./text";

const HALOS = { waiting: "#ffab2e", approved: "#3cf0a0" };
const FLASH_SECONDS = 1.5;
const MOST_FRY = 24;
/** So many are painted stroke by stroke, with moving limbs. The others are sprites that sway and breathe. */
const MOST_LIVELY = 5;

export function drawBodies(frame: Frame, sprites: Sprites, sinceFlash: number): void {
  const { scene, motion, emphasis, seconds } = frame;
  const few = scene.figures.length <= MOST_LIVELY;
  const lively = scene.figures.filter(({ mood }) => few || LOOKS[mood].tempo > 1).slice(0, MOST_LIVELY);
  // One that a sweep passes lights up, although it may be idle again at the instant reached.
  const stirred = new Set<Figure | undefined>();
  for (const { step, began } of motion.acts.values()) {
    if (seconds >= began && seconds < began + 0.5) stirred.add(scene.homes.get(step.organism));
  }
  for (const figure of scene.figures) {
    const { key, mood, manner, members } = figure;
    const [at, look] = [frame.bodyOf(figure), LOOKS[mood]];
    const radius = motion.fade(`${key} size`, figure.seat.radius);
    const presence = motion.fade(key, presenceOf(frame, figure), 0);
    const pulse = mood === "PROCESSING" ? 0.8 + 0.2 * Math.sin(seconds * 2.6 + manner * 40) : 1;
    const glow = motion.fade(`${key} glow`, look.glow || Number(stirred.has(figure)));
    frame.glow(at, radius * 2.5, look.glow ? look.body : LOOKS.ACTIVE.body, 0.75 * glow * pulse * presence);

    frame.pen.save();
    frame.pen.translate(at.x, at.y);
    frame.pen.scale(radius, radius);
    frame.pen.globalAlpha = presence;
    if (figure.group) drawShoal(frame, members);
    else drawCreature(frame, figure, lively.includes(figure) ? null : sprites);
    frame.pen.restore();

    drawHalo(frame, figure, radius, presence);
    frame.halo(at, radius * 1.36, key);
    if (emphasis.cast && scene.homes.get(emphasis.cast.lead) === figure) {
      const spread = motion.still ? 0.1 : clamp(sinceFlash / FLASH_SECONDS, 0, 1);
      frame.glow(at, radius * 3, GOLD, 0.7 * (1 - spread));
      frame.ring(at, radius * (1.3 + 1.8 * spread), "#fff3cf", 1 - spread, 2);
    }
  }
}

/** Wider than the ring of a selection, whose gold it resembles. */
function drawHalo(frame: Frame, figure: Figure, radius: number, presence: number): void {
  if (!figure.halo) return;
  const [at, colour] = [frame.bodyOf(figure), HALOS[figure.halo]];
  const beat = Math.sin(frame.seconds * 2.4);
  const alpha = Math.max(0.5, presence) * frame.motion.fade(`${figure.key} ${figure.halo}`, 1, 0);
  const reach = radius * (1.56 + 0.04 * beat);
  frame.ring(at, reach, colour, alpha * (0.2 + 0.08 * beat), 9);
  frame.ring(at, reach, colour, alpha * (0.8 + 0.2 * beat), 2);
}

function presenceOf(frame: Frame, { key, members }: Figure): number {
  return frame.emphasis.selected.has(key) ? 1 : Math.max(...members.map(({ id }) => frame.presenceOf(id)));
}

/** Without `sprites` it is painted afresh. */
function drawCreature({ pen, seconds }: Frame, figure: Figure, sprites: Sprites | null): void {
  const { mood, manner, seat, members } = figure;
  if (!members[0]) return;
  const [look, phase] = [LOOKS[mood], manner * 40];
  pen.save();
  const beat = seconds * look.tempo + phase;
  const breath = 0.025 * Math.sin(beat);
  pen.transform(look.scale + breath, 0, 0.04 * Math.cos(beat * 0.7), look.scale - breath, 0, 0);
  if (mood !== "PAUSED") pen.rotate(mood === "DORMANT" ? -0.35 : 0.07 * Math.cos(seconds * 0.31 + phase));
  if (look.glow === 0) pen.globalAlpha *= mood === "IDLE" ? 0.86 : 0.65;
  if (sprites) pen.drawImage(sprites.of(figure, members[0]), -REACH, -REACH, 2 * REACH, 2 * REACH);
  else creatureOf(members[0]).draw(pen, look.body, beat);
  pen.restore();
  pen.strokeStyle = pen.fillStyle = look.text;
  pen.lineWidth = 1.3 / seat.radius;
  CUES[mood]?.(pen, seconds + phase);
}

const FRY = new Path2D("M.17 0Q0 -.12 -.12 0L-.2 -.07V.07L-.12 0Q0 .12 .17 0");

/** A small fish for each member, in the colour of its state. */
function drawShoal({ pen, seconds }: Frame, members: readonly Organism[]): void {
  const shown = members.slice(0, MOST_FRY);
  shown.forEach((member, index) => {
    const [far, angle] = [Math.sqrt((index + 0.5) / Math.max(8, shown.length)), index * 2.4 + seconds * 0.12];
    pen.save();
    pen.translate(1.35 * far * Math.cos(angle), 0.95 * far * Math.sin(angle));
    pen.rotate(0.2 * Math.sin(seconds + index));
    pen.fillStyle = LOOKS[moodOf(member)].text;
    pen.fill(FRY);
    pen.restore();
  });
}

/** Labels hold still while bodies drift, since moving text is hard to read. Nothing is drawn over them. */
export function drawLabels(frame: Frame): void {
  const { pen, motion } = frame;
  for (const figure of frame.scene.figures) {
    const { key, seat, body, pill, mood, group, members } = figure;
    const { x, y } = motion.ease(key, body);
    const top = y + (seat.height - LABEL_HEIGHT) / 2;
    pen.globalAlpha = Math.max(0.74, presenceOf(frame, figure));
    drawPill(pen, pill, { x, y: top });
    const progress = !group && members[0] && isBusy(members[0]) ? members[0].progress : null;
    if (progress !== null) {
      const [left, bottom, length] = [
        x - pill.width / 2 + 6,
        Math.round(top) + pill.height - 1.5,
        pill.width - 12,
      ];
      pen.fillStyle = "#ffffff30";
      pen.fillRect(left, bottom, length, 2);
      pen.fillStyle = LOOKS[mood].text;
      pen.fillRect(left, bottom, length * progress, 2);
    }
  }
  pen.globalAlpha = 1;
}
