import type { Organism } from "./organism";

type Pen = CanvasRenderingContext2D;
const TURN = 2 * Math.PI;

export interface Look {
  /** Six-digit hex, to which drawing appends an alpha. */
  body: string;
  text: string;
  glow: number;
  scale: number;
  /** How fast its limbs move. */
  tempo: number;
  /** The shape that tells the state without colour, drawn around a body of radius 1. */
  cue?: (pen: Pen, seconds: number) => void;
}

export const LOOKS: Record<Organism["state"], Look> = {
  IDLE: { body: "#869cbb", text: "#8fa6bf", glow: 0, scale: 0.88, tempo: 0.6 },
  ACTIVE: { body: "#00b4d8", text: "#5ad6f0", glow: 1, scale: 1.05, tempo: 1.6, cue: rays },
  PROCESSING: { body: "#06d6a0", text: "#4be8bf", glow: 1, scale: 1.05, tempo: 2.2, cue: orbit },
  WAITING: { body: "#ffd166", text: "#ffd166", glow: 0.5, scale: 0.95, tempo: 0.5, cue: dashes },
  BLOCKED: { body: "#ef476f", text: "#ff8ba6", glow: 0.9, scale: 1, tempo: 0.3, cue: warning },
};

function rays(pen: Pen, seconds: number): void {
  pen.beginPath();
  for (let index = 0; index < 16; index++) {
    const angle = (index / 16) * TURN;
    const reach = 1.38 + 0.06 * Math.sin(seconds * 3 + index * Math.PI);
    pen.moveTo(1.24 * Math.cos(angle), 1.24 * Math.sin(angle));
    pen.lineTo(reach * Math.cos(angle), reach * Math.sin(angle));
  }
  pen.stroke();
}

function orbit(pen: Pen, seconds: number): void {
  for (let comet = 0; comet < 3; comet++) {
    for (let trail = 0; trail < 7; trail++) {
      const angle = seconds * 1.2 + (comet / 3) * TURN - trail * 0.13;
      pen.globalAlpha = 1 - trail / 7;
      pen.beginPath();
      pen.arc(1.32 * Math.cos(angle), 1.32 * Math.sin(angle), 0.075 - trail * 0.008, 0, TURN);
      pen.fill();
    }
  }
}

function dashes(pen: Pen): void {
  pen.setLineDash([0.2, 0.21]);
  pen.beginPath();
  pen.arc(0, 0, 1.32, 0, TURN);
  pen.stroke();
}

function warning(pen: Pen): void {
  pen.translate(1.15, -0.85);
  pen.fill(new Path2D("M0 -.4L.42 .32H-.42Z"));
  pen.strokeStyle = "#040b16";
  pen.lineWidth = 0.09;
  pen.stroke(new Path2D("M0 -.14V.05M0 .2V.21"));
}
