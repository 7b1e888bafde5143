import { fitLabel } from "./label";

export const FONT = '"Inter Variable", system-ui, sans-serif';
export const FONTS = {
  name: `560 12.5px ${FONT}`,
  small: `560 11px ${FONT}`,
  note: `10.5px ${FONT}`,
  tiny: `500 10px ${FONT}`,
  cramped: `9px ${FONT}`,
};

export type Measure = (text: string, font: string) => number;

export interface Line {
  text: string;
  font: string;
  colour: string;
}

/** Text on a dark ground, never wider than the room that it was given, nor taller than two lines. */
export interface Pill {
  lines: Line[];
  width: number;
  height: number;
}

export const LINE_HEIGHT = 13;

export function pillOf(wanted: readonly Line[], room: number, measure: Measure): Pill {
  const padding = room < 60 ? 1 : room < 100 ? 3 : 7;
  const lines = wanted
    .filter(({ text }) => text)
    .map((line) => {
      const text = line.text.slice(0, 400).replace(/\s+/g, " ");
      return { ...line, text: fitLabel(text, room - 2 * padding, (part) => measure(part, line.font)) };
    });
  const widest = Math.max(0, ...lines.map(({ text, font }) => measure(text, font)));
  return { lines, width: Math.min(room, widest + 14), height: lines.length * LINE_HEIGHT + 5 };
}

/** A name that is too long takes the second line too, while no note needs it, or else smaller type. */
export function namePill(name: Line, note: Line, room: number, measure: Measure): Pill {
  const usual = wrapped(name, note, room, measure);
  if (isWhole(usual, name)) return usual;
  const smaller = wrapped({ ...name, font: FONTS.tiny }, note, room, measure);
  return isWhole(smaller, name) ? smaller : usual;
}

function isWhole({ lines }: Pill, name: Line): boolean {
  const letters = (text: string) => text.replace(/\s/g, "");
  return letters(lines.map(({ text }) => text).join("")).startsWith(letters(name.text));
}

function wrapped(name: Line, note: Line, room: number, measure: Measure): Pill {
  const pill = pillOf([name, note], room, measure);
  const shown = pill.lines[0]?.text ?? "";
  if (note.text || shown === name.text) return pill;
  // One letter more, since a word may fit without the ellipsis.
  const split = /^.+[ ._/-]/.exec(name.text.slice(0, shown.length + 1))?.[0].length;
  if (!split) return pill;
  const halves = [name.text.slice(0, split).trimEnd(), name.text.slice(split)];
  return pillOf(
    halves.map((text) => ({ ...name, text })),
    room,
    measure,
  );
}
