import type { graphql } from "../api/graphql";

export type Tone = "quiet" | "active" | "running" | "waiting" | "error";
export type SpanKind = ReturnType<typeof graphql.scalar<"SpanKind">>;
export type SpanStatus = ReturnType<typeof graphql.scalar<"SpanStatus">>;
type State = ReturnType<typeof graphql.scalar<"OrganismState">>;

interface Words {
  word: string;
  tone: Tone;
}

export const KINDS: Record<SpanKind, string> = {
  AGENT: "Agent's work",
  LLM: "Model call",
  EMBEDDING: "Embedding",
  TOOL: "Tool call",
  RETRIEVAL: "Retrieval",
  MEMORY: "Memory",
  STEP: "Step",
  PROMPT: "Prompt",
  COMMAND: "Command",
  COMPACTION: "Compaction",
  MILESTONE: "Milestone",
  MICRO_STEP: "Micro-step",
  THOUGHT: "Thought",
  DECISION: "Decision",
  WITHHELD: "Withheld action",
  CHANGE: "Change",
  OTHER: "Span",
};

export const STATUSES: Record<SpanStatus, Words> = {
  RUNNING: { word: "Running", tone: "running" },
  WAITING: { word: "Waiting", tone: "waiting" },
  OK: { word: "Done", tone: "active" },
  ERROR: { word: "Failed", tone: "error" },
  UNFINISHED: { word: "Unfinished", tone: "waiting" },
};

/** The span of a withheld action ends well, but to call it done would say the opposite of what happened. */
export function standingOfSpan({ kind, status }: { kind: SpanKind; status: SpanStatus }): Words {
  return kind === "WITHHELD" && status === "OK" ? { word: "Not done", tone: "quiet" } : STATUSES[status];
}

const STATES: Record<State, Words & { colour: string }> = {
  IDLE: { word: "Idle", tone: "quiet", colour: "#869cbb" },
  ACTIVE: { word: "Active", tone: "active", colour: "#00b4d8" },
  PROCESSING: { word: "Processing", tone: "running", colour: "#06d6a0" },
  WAITING: { word: "Waiting", tone: "waiting", colour: "#ffd166" },
  BLOCKED: { word: "Blocked", tone: "error", colour: "#ef476f" },
};

export function standingOfOrganism(organism: {
  state: State;
  silent: boolean;
  dormant: boolean;
  paused?: boolean;
}) {
  const standing = STATES[organism.state];
  if (organism.paused) return { word: "Paused", tone: "waiting" as const, colour: "#cfe9ff" };
  if (organism.dormant) return { ...standing, word: "Dormant" };
  return organism.silent ? { ...standing, word: "Silent", tone: "waiting" as const } : standing;
}

export function standingOfCurrent(
  current: { flowing: boolean; bottleneck: boolean },
  source: string,
  target: string,
): Words & { meaning: string } {
  if (current.bottleneck) {
    const meaning = `${source} has been at work for ten seconds or more, but ${target} is idle and has taken nothing. Work may be piling up between them.`;
    return { word: "Jammed", tone: "waiting", meaning };
  }
  if (current.flowing) {
    const meaning = `${source} is at work upstream of ${target}, or has just handed work over.`;
    return { word: "Flowing", tone: "running", meaning };
  }
  return { word: "Still", tone: "quiet", meaning: `Nothing is passing from ${source} to ${target}.` };
}

/** A share is never rounded to none or to all unless it is so. */
export function formatShare(share: number): string {
  if (share > 0 && share < 0.005) return "<1%";
  return share >= 0.995 && share < 1 ? ">99%" : `${Math.round(share * 100)}%`;
}

export function formatBytes(bytes: number): string {
  const units = ["B", "KiB", "MiB", "GiB", "TiB"];
  const power = Math.min(units.length - 1, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  const figure = bytes / 1024 ** power;
  return `${Number(figure.toFixed(figure < 100 ? 1 : 0))} ${units[power]}`;
}
