import { creatureOf } from "../creatures";
import type { Member } from "../traces/cast";

const PIXELS = 54;
const REACH = 1.22;

const portraits = new Map<string, string>();

/** A CSS image of an organism's creature, drawn once: a canvas in every row makes scrolling stutter. */
export function portraitOf(member: Member): string {
  const { name, draw } = creatureOf(member);
  const known = portraits.get(name);
  if (known) return known;
  const canvas = Object.assign(document.createElement("canvas"), { width: PIXELS, height: PIXELS });
  const pen = canvas.getContext("2d");
  const radius = PIXELS / 2 / REACH;
  pen?.setTransform(radius, 0, 0, radius, PIXELS / 2, PIXELS / 2);
  if (pen) draw(pen, "#3cc4e4", 0);
  const image = `url(${canvas.toDataURL()})`;
  portraits.set(name, image);
  return image;
}
