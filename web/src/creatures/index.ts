/** Draws a body of about radius 1 around the origin, in a `#rrggbb` colour. `beat` is the phase of its motion, in radians. */
export type Draw = (pen: CanvasRenderingContext2D, colour: string, beat: number) => void;

export interface Creature {
  /** As an organism names it, such as `luna-moth`. */
  name: string;
  label: string;
  /** What its shape stands for, in plain words. */
  meaning: string;
  accent: string;
  draw: Draw;
}

const jellyfish: Creature = {
  name: "jellyfish",
  label: "Jellyfish",
  meaning: "It catches what drifts by.",
  accent: "#ff69b4",
  draw: (pen, colour) => {
    pen.fillStyle = colour;
    pen.beginPath();
    pen.arc(0, 0, 0.8, Math.PI, 0);
    pen.fill();
  },
};

export const CREATURES: readonly Creature[] = [jellyfish];

/** The one that it chose, or else one that is always the same for its id. */
export function creatureOf(_: { id: string; creature?: string | null }): Creature {
  return jellyfish;
}
