import { basilisk } from "./basilisk";
import { centaur } from "./centaur";
import { cerberus } from "./cerberus";
import { dragon } from "./dragon";
import { fairy } from "./fairy";
import { griffin } from "./griffin";
import { hydra } from "./hydra";
import { jellyfish } from "./jellyfish";
import { kraken } from "./kraken";
import { lunaMoth } from "./luna-moth";
import { minotaur } from "./minotaur";
import { ouroboros } from "./ouroboros";
import { owl } from "./owl";
import { pegasus } from "./pegasus";
import { phoenix } from "./phoenix";
import { siren } from "./siren";
import { starfish } from "./starfish";
import { unicorn } from "./unicorn";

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

/** Given to organisms that choose none. Any change to this list would give nearly all of them another creature. */
const GIVEN: readonly Creature[] = [
  jellyfish,
  siren,
  hydra,
  owl,
  ouroboros,
  cerberus,
  kraken,
  dragon,
  unicorn,
  basilisk,
  starfish,
  lunaMoth,
  griffin,
  phoenix,
  fairy,
  centaur,
  pegasus,
  minotaur,
];

/** A new creature goes here, after those. */
export const CREATURES: readonly Creature[] = [...GIVEN];

/** The one that it chose, or else one that is always the same for its id. */
export function creatureOf({ id, creature }: { id: string; creature?: string | null }): Creature {
  return CREATURES.find(({ name }) => name === creature) ?? GIVEN[hash(id) % GIVEN.length] ?? jellyfish;
}

/** FNV-1a, whose high bits set apart ids that differ by one character. */
function hash(text: string): number {
  let sum = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) sum = Math.imul(sum ^ text.charCodeAt(index), 0x01000193);
  return sum >>> 7;
}
