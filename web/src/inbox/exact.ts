import { indented } from "../readable/json";

/** What shows as nothing, as a plain space, or turns the text around it. A space and a line feed are let be. */
const UNSEEN = /((?![ \n])[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800])/gu;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.e+-]*/gi;

export interface Piece {
  text: string;
  /** The text names a character, such as `U+202E`. */
  unseen: boolean;
}

const hex = (code: number) => code.toString(16).toUpperCase().padStart(4, "0");

export function piecesOf(text: string): Piece[] {
  return text
    .split(UNSEEN)
    .map((part, index) =>
      index % 2
        ? { text: `U+${hex(part.codePointAt(0) ?? 0)}`, unseen: true }
        : { text: part, unseen: false },
    );
}

/** For a place that takes only plain text. */
export function spelledOut(text: string): string {
  return piecesOf(text)
    .map(({ text, unseen }) => (unseen ? `‹${text}›` : text))
    .join("");
}

/** A line also breaks after each `\n` in a string, so that a letter or a script can be read. */
export function forReading(json: string): string {
  return indented(json).replace(/\\./g, (escaped) => (escaped === "\\n" ? "\\n\n" : escaped));
}

/** The same JSON value, with nothing in it that an editor would hide. */
export function forEditing(json: string): string {
  return indented(json).replace(UNSEEN, (character) =>
    character
      .split("")
      .map((unit) => `\\u${hex(unit.charCodeAt(0))}`)
      .join(""),
  );
}

/** Why an edit cannot be sent as it is written; null if it can. */
export function faultOf(edit: string): string | null {
  try {
    // To the server, null means that there is no edit, so it would approve the agent's own arguments.
    if (JSON.parse(edit) === null) return "An edit cannot be null. For no arguments, write {}.";
  } catch (error) {
    return `That is not JSON. ${(error as Error).message}`;
  }
  const rounded = edit.match(STRING_OR_NUMBER)?.find(wouldRound);
  return rounded
    ? `${rounded} would be rounded to ${Number(rounded)}. Shorten it, or put it in quotes.`
    : null;
}

/** The server keeps a whole number of any size, and any other as a double. */
function wouldRound(token: string): boolean {
  const digits = (number: string) => number.replace(/e.*|[-.]/gi, "").replace(/^0+|0+$/g, "");
  return !/^"|^-?\d+$/.test(token) && digits(token) !== digits(String(Number(token)));
}
