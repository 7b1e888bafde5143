export interface Line {
  /** The name of the part of the page that it stands in. */
  region: string;
  text: string;
  selected: boolean;
}

const LONGEST = 3000;
const LONGEST_LINE = 200;
const MARK = ">>> ";
const TOKEN = /\bmst_\S{16,}|(?<=\bBearer |\btoken=)[\w.%~+/=-]{16,}/g;

/** What is selected is kept first. The regions then take turns, so that a long list crowds out no other. */
export function screenText(heading: string, lines: readonly Line[], token: string | null): string {
  const counts = new Map<string, number>();
  const entries = lines.map(({ region, text, selected }) => {
    const rank = counts.get(region) ?? 0;
    counts.set(region, rank + 1);
    const safe = (token ? text.replaceAll(token, "[token]") : text).replace(TOKEN, "[token]");
    const words = safe.replaceAll(MARK.trim(), "›››");
    const short = words.length > LONGEST_LINE ? `${words.slice(0, LONGEST_LINE)} [CUT]` : words;
    return { region, rank: selected ? -1 : rank, text: selected ? MARK + short : short };
  });
  let room = LONGEST - heading.length;
  const kept = new Set<(typeof entries)[number]>();
  const headed = new Set<string>();
  for (const entry of [...entries].sort((a, b) => a.rank - b.rank)) {
    room -= entry.text.length + 1 + (headed.has(entry.region) ? 0 : entry.region.length + 4);
    if (room < 0) break;
    kept.add(entry);
    headed.add(entry.region);
  }
  // The server may cut the end.
  const first = entries.flatMap(({ region, rank }) => (rank < 0 ? region : []));
  const parts = [...new Set([...first, ...counts.keys()])]
    .filter((region) => headed.has(region))
    .map((region) => [
      `\n# ${region}`,
      ...entries.filter((it) => it.region === region && kept.has(it)).map((it) => it.text),
    ]);
  const left = entries.length - kept.size;
  return [heading, ...parts.flat(), ...(left > 0 ? [`[CUT: ${left} more lines are on screen]`] : [])].join(
    "\n",
  );
}
