import { creatureOf } from "../../creatures";
import { LOOKS } from "../looks";
import type { Figure } from "../scene";

interface Sprite {
  canvas: HTMLCanvasElement;
  /** What it shows, and how large. */
  likeness: string;
}

/** How far a sprite reaches from its middle, in radii of the body. */
export const REACH = 1.35;
const FRESH_A_FRAME = 3;

/** A still picture of each creature. Painting one is costly, so it is kept until its state or size changes. */
export class Sprites {
  private sprites = new Map<string, Sprite>();
  private figures: readonly Figure[] = [];
  private settled = false;

  of({ key }: Figure): HTMLCanvasElement | undefined {
    return this.sprites.get(key)?.canvas;
  }

  /** Paints a few that are out of date, or all if no further frame will come. */
  refresh(figures: readonly Figure[], all: boolean): void {
    if (this.settled && figures === this.figures) return;
    const kept = new Map<string, Sprite>();
    let painted = 0;
    for (const { key, group, members, mood, manner, seat } of figures) {
      if (group || !members[0]) continue;
      const creature = creatureOf(members[0]);
      // Finer than a plain screen, since it is drawn between pixels.
      const size = 8 * Math.ceil((seat.radius * REACH * Math.max(1.5, devicePixelRatio)) / 4);
      const likeness = `${creature.name} ${mood} ${size}`;
      let sprite = this.sprites.get(key);
      if (sprite?.likeness !== likeness && (all || painted++ < FRESH_A_FRAME)) {
        const canvas = sprite?.canvas ?? document.createElement("canvas");
        canvas.width = canvas.height = size;
        const pen = canvas.getContext("2d") as CanvasRenderingContext2D;
        pen.setTransform(size / 2 / REACH, 0, 0, size / 2 / REACH, size / 2, size / 2);
        pen.lineCap = pen.lineJoin = "round";
        creature.draw(pen, LOOKS[mood].body, manner * 40);
        sprite = { canvas, likeness };
      }
      if (sprite) kept.set(key, sprite);
    }
    [this.sprites, this.figures, this.settled] = [kept, figures, painted <= FRESH_A_FRAME];
  }
}
