const MOST_COMPARISONS = 250_000;

/** A diff by lines, each led by `-`, `+` or a space. Texts too long to compare are replaced whole. */
export function diff(before: string, after: string): string {
  const [old, next] = [before ? before.split("\n") : [], after ? after.split("\n") : []];
  const width = next.length + 1;
  const comparable = old.length * next.length <= MOST_COMPARISONS;
  const table = new Uint32Array(comparable ? (old.length + 1) * width : 0);
  const common = (i: number, j: number) => table[i * width + j] ?? 0;
  for (let i = old.length - 1; comparable && i >= 0; i--) {
    for (let j = next.length - 1; j >= 0; j--) {
      table[i * width + j] =
        old[i] === next[j] ? common(i + 1, j + 1) + 1 : Math.max(common(i + 1, j), common(i, j + 1));
    }
  }
  const lines: string[] = [];
  for (let i = 0, j = 0; i < old.length || j < next.length; ) {
    if (old[i] === next[j]) {
      lines.push(` ${old[i++]}`);
      j++;
    } else if (j === next.length || (i < old.length && common(i + 1, j) >= common(i, j + 1))) {
      lines.push(`-${old[i++]}`);
    } else lines.push(`+${next[j++]}`);
  }
  return lines.join("\n");
}

export function isPatch(text: string): boolean {
  return /^(\*\*\* Begin Patch|diff --git |--- .*\n\+\+\+ |@@ -\d)/.test(text);
}
