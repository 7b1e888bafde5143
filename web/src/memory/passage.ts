const REACH = 140;

export interface Passage {
  before: string;
  quoted: string;
  after: string;
  whole: boolean;
}

/** The words from `start` to `end`, which count code points, with some of those around them. */
export function passageOf(text: string, start: number, end: number): Passage {
  const points = Array.from(text.slice(0, 2 * (end + REACH) + 2));
  const part = (from: number, to: number) => points.slice(from, to).join("");
  const [cutStart, cutEnd] = [start > REACH, points.length > end + REACH];
  const [before, after] = [part(Math.max(0, start - REACH), start), part(end, end + REACH)];
  return {
    before: cutStart ? `…${before.replace(/^\S*\s/, "")}` : before,
    quoted: part(start, end),
    after: cutEnd ? `${after.replace(/\s\S*$/, "")}…` : after,
    whole: !cutStart && !cutEnd,
  };
}
