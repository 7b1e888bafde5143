import type { Organism } from "./organism";

/** Draws a body of about radius 1 around the origin. `beat` is the phase of its motion, in radians. */
type Creature = (pen: CanvasRenderingContext2D, colour: string, beat: number, manner: number) => void;

const TURN = 2 * Math.PI;

const jellyfish: Creature = (pen, colour, beat, manner) => {
  const spread = 0.8 + 0.05 * Math.sin(beat);
  const crown = -0.98 + 0.05 * Math.sin(beat);
  const lobes = 5 + Math.floor(manner * 3);
  const rim = (lobe: number) => spread * (1 - (2 * lobe) / lobes);

  const fading = pen.createLinearGradient(0, 0, 0, 1.25);
  fading.addColorStop(0, colour);
  fading.addColorStop(1, `${colour}18`);
  pen.strokeStyle = fading;
  for (let lobe = 0; lobe < lobes; lobe++) {
    const root = rim(lobe + 0.5) * 0.85;
    const length = 1.25 - Math.abs(root) * 0.5;
    pen.lineWidth = Math.abs(root) < 0.25 ? 0.075 : 0.04;
    pen.beginPath();
    for (let step = 0; step <= 12; step++) {
      const along = step / 12;
      const sway = 0.13 * along * Math.sin(along * 6 - beat + lobe * 0.9);
      pen.lineTo(root * (1 - 0.2 * along) + sway, along * length);
    }
    pen.stroke();
  }

  pen.beginPath();
  pen.moveTo(-spread, -0.08);
  pen.bezierCurveTo(-spread * 1.05, crown * 1.25, spread * 1.05, crown * 1.25, spread, -0.08);
  for (let lobe = 0; lobe < lobes; lobe++) pen.quadraticCurveTo(rim(lobe + 0.5), 0.12, rim(lobe + 1), -0.08);
  fillTranslucent(pen, colour, -0.45);

  pen.strokeStyle = "#ffffff38";
  pen.lineWidth = 0.025;
  pen.beginPath();
  for (let lobe = 1; lobe < lobes; lobe++) {
    pen.moveTo(rim(lobe) * 0.15, crown * 0.86);
    pen.quadraticCurveTo(rim(lobe), crown * 0.65, rim(lobe), -0.1);
  }
  pen.stroke();
};

const radiolarian: Creature = (pen, colour, beat, manner) => {
  const spines = 7 + Math.floor(manner * 4);
  pen.rotate(beat * 0.08);
  pen.strokeStyle = pen.fillStyle = colour;
  pen.lineWidth = 0.04;
  for (let spine = 0; spine < spines; spine++) {
    const reach = 0.95 + 0.06 * Math.sin(beat + spine * 2);
    pen.rotate(TURN / spines);
    pen.beginPath();
    pen.moveTo(0.6, 0);
    pen.lineTo(reach, 0);
    pen.moveTo(0.5, 0);
    pen.arc(0.41, 0, 0.09, 0, TURN);
    pen.stroke();
    pen.beginPath();
    pen.arc(reach, 0, 0.06, 0, TURN);
    pen.fill();
  }
  pen.beginPath();
  pen.arc(0, 0, 0.6, 0, TURN);
  fillTranslucent(pen, colour, 0);
};

function fillTranslucent(pen: CanvasRenderingContext2D, colour: string, heart: number): void {
  const light = pen.createRadialGradient(0, heart, 0, 0, heart, 0.85);
  light.addColorStop(0, "#ffffffb0");
  light.addColorStop(0.3, `${colour}b8`);
  light.addColorStop(1, `${colour}38`);
  pen.fillStyle = light;
  pen.fill();
  pen.strokeStyle = colour;
  pen.lineWidth = 0.045;
  pen.stroke();
}

export const CREATURES: Record<Organism["kind"], Creature> = { AGENT: jellyfish, SERVICE: radiolarian };
