const characters = new Intl.Segmenter();
// No cell is wide enough for more, and a recorded name can be of any length.
const LONGEST = 120;

/** The text, or as much of its start as fits in `width` with an ellipsis. */
export function fitLabel(text: string, width: number, measure: (text: string) => number): string {
  if (text.length <= LONGEST && measure(text) <= width) return text;
  // Half a figure misleads, so a last clause goes whole or not at all.
  const clause = text.lastIndexOf(" · ", LONGEST);
  if (clause > 0) return fitLabel(text.slice(0, clause), width, measure);
  const parts = Array.from(characters.segment(text.slice(0, LONGEST)), ({ segment }) => segment);
  const cut = (count: number) => `${parts.slice(0, count).join("").trimEnd()}…`;
  let [fits, tooLong] = [0, parts.length];
  while (tooLong - fits > 1) {
    const middle = (fits + tooLong) >> 1;
    if (measure(cut(middle)) <= width) fits = middle;
    else tooLong = middle;
  }
  return cut(fits);
}
