import { TURN } from "../layout/geometry";
import type { Mood } from "../looks";

type Pen = CanvasRenderingContext2D;

/** The shapes that tell a state without colour, drawn around a body of radius 1. */
export const CUES: Partial<Record<Mood, (pen: Pen, seconds: number) => void>> = {
  ACTIVE: rays,
  PROCESSING: orbit,
  WAITING: pause,
  BLOCKED: warning,
  ALWAYS_ON: ripples,
  SILENT: struckOut,
  DORMANT: snores,
  PAUSED: iced,
};

const TRIANGLE = new Path2D("M0 -.36L.38 .29H-.38Z");
const EXCLAMATION = new Path2D("M0 -.13V.04M0 .18V.19");
const BARS = new Path2D("M-.2 -.22h.13v.44h-.13zM.07 -.22h.13v.44h-.13z");
const STRUCK = new Path2D("M.25 0A.25 .25 0 1 0 -.25 0A.25 .25 0 1 0 .25 0M-.18 .18L.18 -.18");
const ZED = new Path2D("M-.14 -.15H.14L-.14 .15H.14");

function rays(pen: Pen, seconds: number): void {
  pen.beginPath();
  for (let index = 0; index < 16; index++) {
    const angle = (index / 16) * TURN;
    const reach = 1.33 + 0.05 * Math.sin(seconds * 3 + index * Math.PI);
    pen.moveTo(1.2 * Math.cos(angle), 1.2 * Math.sin(angle));
    pen.lineTo(reach * Math.cos(angle), reach * Math.sin(angle));
  }
  pen.stroke();
}

function orbit(pen: Pen, seconds: number): void {
  for (let comet = 0; comet < 3; comet++) {
    const angle = seconds * 1.2 + (comet / 3) * TURN;
    pen.beginPath();
    pen.arc(0, 0, 1.26, angle - 0.7, angle);
    pen.stroke();
    pen.beginPath();
    pen.arc(1.26 * Math.cos(angle), 1.26 * Math.sin(angle), 0.09, 0, TURN);
    pen.fill();
  }
}

function pause(pen: Pen): void {
  pen.setLineDash([0.14, 0.22]);
  pen.beginPath();
  pen.arc(0, 0, 1.26, -0.3, TURN - 1);
  pen.stroke();
  pen.translate(1.08, -0.82);
  pen.fill(BARS);
}

/** It is held in a crystal, with the bars of a pause at one corner. */
function iced(pen: Pen): void {
  pen.beginPath();
  for (let corner = 0; corner < 6; corner++) {
    pen.lineTo(1.28 * Math.cos((corner / 6) * TURN), 1.28 * Math.sin((corner / 6) * TURN));
  }
  pen.closePath();
  pen.stroke();
  pen.save();
  pen.globalAlpha *= 0.14;
  pen.fill();
  pen.restore();
  pen.transform(1.25, 0, 0, 1.25, 1.32, -0.85);
  pen.fill(BARS);
}

function warning(pen: Pen): void {
  pen.translate(1.12, -0.82);
  pen.fill(TRIANGLE);
  pen.strokeStyle = "#040b16";
  pen.lineWidth = 0.09;
  pen.stroke(EXCLAMATION);
}

function ripples(pen: Pen): void {
  for (const side of [0, Math.PI]) {
    for (const radius of [1.24, 1.42]) {
      pen.beginPath();
      pen.arc(0, 0, radius, side - 0.26, side + 0.26);
      pen.stroke();
    }
  }
}

function struckOut(pen: Pen): void {
  pen.translate(1.1, -0.8);
  pen.stroke(STRUCK);
}

function snores(pen: Pen, seconds: number): void {
  pen.translate(1.25, -0.35 + 0.06 * Math.sin(seconds));
  pen.stroke(ZED);
  pen.transform(1.3, 0, 0, 1.3, 0.5, -0.45);
  pen.stroke(ZED);
}
