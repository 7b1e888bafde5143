import { creatureOf } from "../../creatures";
import { LOOKS } from "../looks";
import type { Figure } from "../scene";

interface Sprite {
  canvas: HTMLCanvasElement;
  /** All that it shows but its pose. */
  likeness: string;
  posedAt: number;
}

/** How far a sprite reaches from its middle, in radii of the body. */
export const REACH = 1.35;
const POSES_A_FRAME = 5;
const FRESH_A_FRAME = 10;

/** A picture of each creature. Only a few are painted anew in a frame, so a crowd costs little more than a few. */
export class Sprites {
  private sprites = new Map<string, Sprite>();

  of({ key }: Figure): HTMLCanvasElement | undefined {
    return this.sprites.get(key)?.canvas;
  }

  /** Those whose state or size has changed come first, then those whose limbs have moved furthest. */
  refresh(figures: readonly Figure[], seconds: number, still: boolean): void {
    const kept = new Map<string, Sprite>();
    const due = figures.flatMap((figure) => {
      const [organism] = figure.members;
      if (figure.group || !organism) return [];
      const sprite = this.sprites.get(figure.key) ?? {
        canvas: document.createElement("canvas"),
        likeness: "",
        posedAt: 0,
      };
      kept.set(figure.key, sprite);
      const creature = creatureOf(organism);
      // Finer than a plain screen, since it is drawn between pixels.
      const size = 8 * Math.ceil((figure.seat.radius * REACH * Math.max(1.5, devicePixelRatio)) / 4);
      const likeness = `${creature.name} ${figure.mood} ${size}`;
      const lag = Math.abs(seconds - sprite.posedAt) * LOOKS[figure.mood].tempo;
      return { figure, sprite, creature, size, likeness, lag, changed: likeness !== sprite.likeness };
    });
    this.sprites = kept;

    const changed = due.filter((each) => each.changed).slice(0, still ? undefined : FRESH_A_FRAME);
    const moved = due.filter((each) => !each.changed && each.lag > 0.04).sort((a, b) => b.lag - a.lag);
    for (const each of [...changed, ...moved.slice(0, Math.max(0, POSES_A_FRAME - changed.length))]) {
      const { figure, sprite, creature, size, likeness } = each;
      const { canvas } = sprite;
      if (canvas.width !== size || canvas.height !== size) canvas.width = canvas.height = size;
      const pen = canvas.getContext("2d") as CanvasRenderingContext2D;
      const [look, unit] = [LOOKS[figure.mood], size / 2 / REACH];
      pen.reset();
      pen.setTransform(unit, 0, 0, unit, size / 2, size / 2);
      pen.lineCap = pen.lineJoin = "round";
      creature.draw(pen, look.body, seconds * look.tempo + figure.manner * 40);
      Object.assign(sprite, { likeness, posedAt: seconds });
    }
  }
}
