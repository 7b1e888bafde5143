import type { CSSProperties } from "react";
import type { SpanKind, Tone } from "./words";

const RING = "M3 8a5 5 0 1 0 10 0A5 5 0 1 0 3 8";
const SPEECH = "M3 3.5h10v7H8l-3 2.5v-2.5H3z";

const PATHS: Partial<Record<SpanKind | "current" | "entity" | "portal" | "period" | "trace", string>> = {
  LLM: "M8 2q.6 5.4 6 6-5.4.6-6 6-.6-5.4-6-6 5.4-.6 6-6z",
  TOOL: "m5.5 4.5-3.5 3.5 3.5 3.5m5-7 3.5 3.5-3.5 3.5",
  PROMPT: SPEECH,
  COMMAND: "m3 4.5 3.5 3.5-3.5 3.5m5.5 0h4.5",
  AGENT: `${RING}M8 8h.01`,
  MILESTONE: "M4 14V2.5h8.5l-2 3 2 3H4",
  THOUGHT: "M5 6.5a4 4 0 1 0 8 0 4 4 0 1 0-8 0M4.5 11.5h.01M2.5 13.5h.01",
  DECISION: "M8 14V8.5L4 3.5m4 5 4-5M9.5 3h3v3",
  WITHHELD: "M3.5 13.5V7a4.5 4.5 0 0 1 9 0v6.5l-2.25-1.5-2.25 1.5-2.25-1.5zM6.5 7h.01m3 0h.01",
  CHANGE: "M8 3l5.5 10h-11z",
  MEMORY: "M2.5 4.5h11m-11 3.5h11m-11 3.5h11",
  entity: "M5.5 8a2.5 2.5 0 1 0 5 0 2.5 2.5 0 1 0-5 0m4.3-1.8 2.7-2.7M6 9.5 3 12m7-2.3 2.5 2.3M6.2 6.2 4 4",
  current: "M2 9q2.5-4 5.5-1t6.5-1m-3-2 3 2-1.5 3",
  portal: "M2 8a6 6 0 1 0 12 0A6 6 0 1 0 2 8m3.5 0a2.5 2.5 0 1 0 5 0 2.5 2.5 0 1 0-5 0",
  period: "M2 8a6 6 0 1 0 12 0A6 6 0 1 0 2 8m6-3.5V8l2.5 1.5",
  trace: "M2.5 4h7M5 8h6m-3 4h5.5",
};
const DOT = "M5.5 8a2.5 2.5 0 1 0 5 0 2.5 2.5 0 1 0-5 0";

export function Glyph({
  of,
  tone = "active",
  colour,
}: {
  of: keyof typeof PATHS;
  tone?: Tone;
  colour?: string;
}) {
  const style = { "--tone": colour } as CSSProperties;
  return (
    <svg className="cards-glyph" data-tone={tone} style={style} viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[of] ?? DOT} />
    </svg>
  );
}
