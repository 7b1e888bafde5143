/** The speaker as it is shown. Anyone can write a mail or a feed, under any name. */
export function attribution({ speaker, author }: { speaker: string | null; author: string }): string | null {
  if (author !== "STRANGER" && author !== "OUTSIDE") return speaker;
  return speaker ? `Outside text from ${speaker}` : "Outside text";
}
