import type { Creature } from "./index";

type Pen = CanvasRenderingContext2D;

interface Inks {
  rim: string;
  flesh: CanvasGradient;
  colour: string;
  accent: string;
}

/** One layer of a drawing. Later ones lie on top. */
export type Part = (pen: Pen, inks: Inks, beat: number) => void;

const WATER = "#040b16";
const LIGHT = "#ffffff";
// A little under a hundredth, which keeps horns and wing tips within 1.25 of the origin.
const UNIT = 0.0094;

export function figure(about: Omit<Creature, "draw">, ...parts: Part[]): Creature {
  return {
    ...about,
    draw(pen, colour, beat) {
      pen.save();
      pen.scale(UNIT, UNIT);
      pen.lineJoin = pen.lineCap = "round";
      const flesh = pen.createRadialGradient(0, -20, 5, 0, -10, 125);
      flesh.addColorStop(0, `${mix(colour, WATER, 0.15)}e8`);
      flesh.addColorStop(1, `${mix(colour, WATER, 0.68)}e0`);
      const inks = { rim: mix(colour, LIGHT, 0.4), flesh, colour, accent: about.accent };
      for (const part of parts) part(pen, inks, beat);
      pen.restore();
    },
  };
}

/** Shapes that merge into one: every rim is drawn first, so the flesh all but hides those inside. */
export const body = ink((pen, paths, { rim, flesh, colour }) => {
  stroke(pen, paths, `${colour}1c`, 13);
  stroke(pen, paths, rim, 5.2);
  fill(pen, paths, flesh);
});

/** A membrane, a far limb or a feather, through which the water shows. */
export const veil = ink((pen, paths, { rim, colour }) => {
  fill(pen, paths, `${colour}48`);
  stroke(pen, paths, `${rim}b8`, 2);
});

export const line = ink((pen, paths, { rim }) => stroke(pen, paths, `${rim}d0`, 2.4));
export const dark = ink((pen, paths) => fill(pen, paths, `${WATER}e0`));

/** These three are in the creature's own accent: solid, translucent and as a line. */
export const jewel = ink((pen, paths, { accent }) => {
  stroke(pen, paths, `${accent}30`, 8);
  fill(pen, paths, accent);
});
export const tint = ink((pen, paths, { accent }) => {
  fill(pen, paths, `${accent}68`);
  stroke(pen, paths, `${accent}d8`, 1.8);
});
export const trim = ink((pen, paths, { accent }) => stroke(pen, paths, accent, 3));

/** Rocks about a joint by `reach` radians, `lag` radians behind the beat. */
export function sway(x: number, y: number, reach: number, lag: number, ...parts: Part[]): Part {
  return moved(parts, (pen, beat) => {
    pen.translate(x, y);
    pen.rotate(reach * Math.sin(beat - lag));
    pen.translate(-x, -y);
  });
}

/** Narrows and widens about the upright axis, as a bell or a pair of wings does. */
export function pulse(depth: number, ...parts: Part[]): Part {
  return moved(parts, (pen, beat) => pen.scale(1 - (depth * (1 - Math.cos(beat))) / 2, 1));
}

export function twinkle(lag: number, ...parts: Part[]): Part {
  return moved(parts, (pen, beat) => {
    pen.globalAlpha *= 0.68 + 0.32 * Math.cos(beat - lag);
  });
}

export function placed(x: number, y: number, scale: number, angle: number, ...parts: Part[]): Part {
  return moved(parts, (pen) => {
    pen.translate(x, y);
    pen.rotate(angle);
    pen.scale(scale, scale);
  });
}

function flipped(...parts: Part[]): Part {
  return moved(parts, (pen) => pen.scale(-1, 1));
}

/** Draws the parts, and their mirror image too. */
export function paired(...parts: Part[]): Part {
  return moved([...parts, flipped(...parts)], () => {});
}

function moved(parts: Part[], move: (pen: Pen, beat: number) => void): Part {
  return (pen, inks, beat) => {
    pen.save();
    move(pen, beat);
    for (const part of parts) part(pen, inks, beat);
    pen.restore();
  };
}

function ink(paint: (pen: Pen, paths: Path2D[], inks: Inks) => void): (...shapes: string[]) => Part {
  return (...shapes) => {
    let paths: Path2D[] | undefined;
    return (pen, inks) => {
      paths ??= shapes.map((shape) => new Path2D(shape));
      paint(pen, paths, inks);
    };
  };
}

function fill(pen: Pen, paths: Path2D[], style: string | CanvasGradient): void {
  pen.fillStyle = style;
  for (const path of paths) pen.fill(path);
}

function stroke(pen: Pen, paths: Path2D[], style: string, width: number): void {
  pen.strokeStyle = style;
  pen.lineWidth = width;
  for (const path of paths) pen.stroke(path);
}

function mix(from: string, to: string, share: number): string {
  const channel = (hex: string, at: number) => Number.parseInt(hex.slice(at, at + 2), 16);
  const mixed = [1, 3, 5].map((at) => Math.round(channel(from, at) * (1 - share) + channel(to, at) * share));
  return `#${mixed.map((value) => value.toString(16).padStart(2, "0")).join("")}`;
}
