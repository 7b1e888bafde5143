import { formatClock, type Instant, MINUTE } from "../../time/instant";
import { ageOf, type Step } from "../readings";
import type { Box, Point } from "./geometry";
import { FONTS, type Measure, type Pill, pillOf } from "./pills";

/** For this long a step counts as having just happened. */
export const LATELY = 10 * MINUTE;

export interface Bubble extends Point {
  step: Step;
  radius: number;
  box: Box;
  /** Only the newest have room for words. */
  pill?: Pill;
}

const LARGE = new Set<Step["kind"]>(["MILESTONE", "PROMPT", "COMMAND", "AGENT", "COMPACTION"]);

/** A model call within other work belongs to the Deep alone. */
export function makesBubble({ kind, parentId }: Step): boolean {
  return kind !== "LLM" || parentId === null;
}

export function radiusOf({ kind, parentId }: Step): number {
  if (kind === "WITHHELD") return 9;
  return LARGE.has(kind) || (parentId === null && kind === "OTHER") ? 11 : 5;
}

/** The newest is on the left. Older ones lose their words, and then leave on the right. */
export function streamOf(
  steps: readonly Step[],
  lane: Box,
  now: Instant,
  labelOf: (organism: string) => string,
  measure: Measure,
): Bubble[] {
  const bubbles: Bubble[] = [];
  const [end, wordsEnd] = [lane.x + lane.width, lane.x + lane.width * (lane.width < 600 ? 1 : 0.86)];
  let x = lane.x;
  for (const step of steps.filter((each) => makesBubble(each) && ageOf(each, now) < LATELY)) {
    const radius = radiusOf(step);
    const bare = Math.max(24, 2 * radius + 6);
    const room = Math.min(lane.width < 600 ? 170 : 230, wordsEnd - x - bare);
    if (x + bare > end) break;
    const withheld = step.kind === "WITHHELD" ? "withheld · " : "";
    const lines = [
      { text: step.summary, font: FONTS.small, colour: step.status === "ERROR" ? "#ff9db4" : "#dcebf7" },
      {
        text: `${withheld}${labelOf(step.organism)} · ${formatClock(step.start)}`,
        font: FONTS.tiny,
        colour: withheld ? "#c9bdf5" : "#93abc4",
      },
    ];
    const pill = room >= 110 ? pillOf(lines, room, measure) : undefined;
    const box = { ...lane, x, width: bare + (pill?.width ?? 0) };
    bubbles.push({ step, radius, box, pill, x: x + bare / 2, y: lane.y + lane.height / 2 });
    x += box.width + (pill ? 8 : 0);
  }
  return bubbles;
}
