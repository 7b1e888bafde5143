import { creatureOf } from "../../creatures";
import { LOOKS } from "../looks";
import type { Organism } from "../readings";
import type { Figure } from "../scene";
import { Album, paint } from "./pictures";

/** How far a sprite reaches from its middle, in radii of the body. */
export const REACH = 1.35;

/** A still picture of each creature in each state and size. Painting one is costly, so all that are alike share it. */
export class Sprites {
  private readonly album = new Album();
  /** By a figure's key, what it showed in this frame and in the last. */
  private shown = new Map<string, string>();
  private before = new Map<string, string>();
  private allowance = 0;

  /** A frame replaces one sprite that is out of date, or all if no further frame will come. */
  begin(now: number, all: boolean): void {
    this.album.age(now);
    [this.before, this.shown] = [this.shown, new Map()];
    this.allowance = all ? Number.POSITIVE_INFINITY : 1;
  }

  of({ key, mood, manner, seat }: Figure, organism: Organism): ImageBitmap {
    const creature = creatureOf(organism);
    // Finer than a plain screen, since it is drawn between pixels.
    const size = 8 * Math.ceil((seat.radius * REACH * Math.max(1.5, devicePixelRatio)) / 4);
    const likeness = `${creature.name} ${mood} ${size}`;
    const fitting = this.album.get(likeness);
    if (!fitting && this.allowance-- <= 0) {
      const last = this.before.get(key) ?? "";
      const outdated = this.album.get(last);
      if (outdated) {
        this.shown.set(key, last);
        return outdated;
      }
    }
    this.shown.set(key, likeness);
    if (fitting) return fitting;
    const fresh = paint(size, size, (pen) => {
      pen.setTransform(size / 2 / REACH, 0, 0, size / 2 / REACH, size / 2, size / 2);
      creature.draw(pen, LOOKS[mood].body, manner * 40);
    });
    return this.album.add(likeness, fresh);
  }
}
