/** The first `length` UTF-16 units, or one fewer where that would cut a character in half. */
export function excerpt(text: string, length: number): string {
  const cut = text.slice(0, length);
  return cut.length < text.length ? cut.replace(/[\ud800-\udbff]$/, "") : cut;
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal's codes begin with one
const TERMINAL_CODE = /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\)|\([AB0])/g;

export function withoutTerminalCodes(text: string): string {
  return text.replace(TERMINAL_CODE, "");
}

export interface Passage {
  code: boolean;
  text: string;
}

/** Prose and the fenced code in it. A fence that is never closed runs to the end. */
export function passagesOf(text: string): Passage[] {
  let fence = "";
  let lines: string[] = [];
  const passages: Passage[] = [];
  const close = () => {
    const joined = lines.join("\n");
    if (joined.trim()) passages.push({ code: fence !== "", text: joined.replace(/^\n+/, "").trimEnd() });
    lines = [];
  };
  for (const line of text.split(/\r?\n/)) {
    const [, marks, rest] = /^ *(`{3,})([^`]*)$/.exec(line) ?? [];
    if (marks && (!fence || (marks.length >= fence.length && !rest?.trim()))) {
      close();
      fence = fence ? "" : marks;
    } else lines.push(line);
  }
  close();
  return passages;
}

/** Whether columns carry meaning, as in a listing or a stack trace, so that it needs a fixed-width face. */
export function isAligned(text: string): boolean {
  const lines = text.split("\n", 40).filter(Boolean);
  const aligned = lines.filter((line) => /\t|\S {2,}\S|^ {2,}[^\s*\d-]|[{;]$|^[=-]{4}/.test(line));
  return lines.length > 1 && aligned.length * 3 >= lines.length;
}
