interface Nested {
  id: string;
  depth: number;
}

/** Each entry once, as pages of a growing run may overlap, and none that lies in a folded subagent. */
export function unfolded<Entry extends Nested>(
  entries: readonly Entry[],
  folded: ReadonlySet<string>,
): Entry[] {
  const seen = new Set<string>();
  let deepest = Number.POSITIVE_INFINITY;
  return entries.filter(({ id, depth }) => {
    if (seen.has(id) || depth > deepest) return false;
    seen.add(id);
    deepest = folded.has(id) ? depth : Number.POSITIVE_INFINITY;
    return true;
  });
}

/** Whether the server cut a text at `limit`. It counts code points, which are never more than a string's length. */
export function isCut(text: string | null | undefined, limit: number): boolean {
  return Boolean(text?.endsWith("…") && text.length >= limit * 0.9);
}
