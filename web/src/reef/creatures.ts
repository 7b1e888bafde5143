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
  fillTranslucent(pen, colour, 0, -0.45);

  pen.strokeStyle = "#ffffff38";
  pen.lineWidth = 0.025;
  pen.beginPath();
  for (let lobe = 1; lobe < lobes; lobe++) {
    pen.moveTo(rim(lobe) * 0.15, crown * 0.86);
    pen.quadraticCurveTo(rim(lobe), crown * 0.65, rim(lobe), -0.1);
  }
  pen.stroke();
};

const lanternfish: Creature = (pen, colour, beat, manner) => {
  const girth = 0.5 + 0.16 * manner;
  const flick = 0.09 * Math.sin(beat * 1.4);

  pen.fillStyle = `${colour}44`;
  pen.strokeStyle = `${colour}c0`;
  pen.lineWidth = 0.035;
  pen.beginPath();
  pen.moveTo(-0.6, 0);
  pen.quadraticCurveTo(-0.78, -0.36, -1.08, -0.44 + flick);
  pen.quadraticCurveTo(-0.84 + flick, flick, -1.08, 0.44 + flick);
  pen.quadraticCurveTo(-0.78, 0.36, -0.6, 0);
  for (const [side, reach] of [
    [-1, 0.36],
    [1, 0.2],
  ] as const) {
    pen.moveTo(0.3, side * girth * 0.72);
    pen.quadraticCurveTo(0.05, side * (girth + reach), -0.42 + flick, side * (girth + reach * 0.7));
    pen.quadraticCurveTo(-0.2, side * girth * 0.8, -0.25, side * girth * 0.5);
  }
  pen.fill();
  pen.stroke();

  pen.beginPath();
  pen.moveTo(-0.62, 0);
  pen.bezierCurveTo(-0.1, -girth, 0.68, -girth, 1, 0.03);
  pen.bezierCurveTo(0.68, girth, -0.1, girth, -0.62, 0);
  fillTranslucent(pen, colour, 0.2, 0);

  pen.lineWidth = 0.03;
  pen.beginPath();
  pen.arc(0.88, 0, 0.46, 0.8 * Math.PI, 1.2 * Math.PI);
  pen.stroke();
  pen.fillStyle = "#ffffffd0";
  pen.beginPath();
  pen.arc(0.68, -0.07, 0.06, 0, TURN);
  pen.fill();
  for (let lamp = 0; lamp < 5; lamp++) {
    pen.beginPath();
    pen.arc(
      0.3 - lamp * 0.15,
      girth * (0.5 - lamp * lamp * 0.02),
      0.028 + 0.01 * Math.sin(beat - lamp),
      0,
      TURN,
    );
    pen.fill();
  }
};

function fillTranslucent(pen: CanvasRenderingContext2D, colour: string, x: number, y: number): void {
  const light = pen.createRadialGradient(x, y, 0, x, y, 0.85);
  light.addColorStop(0, "#ffffffb0");
  light.addColorStop(0.3, `${colour}b8`);
  light.addColorStop(1, `${colour}38`);
  pen.fillStyle = light;
  pen.fill();
  pen.strokeStyle = colour;
  pen.lineWidth = 0.045;
  pen.stroke();
}

export const CREATURES: Record<Organism["kind"], Creature> = { AGENT: jellyfish, SERVICE: lanternfish };
