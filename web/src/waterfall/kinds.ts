import type { Kind } from "./outline";

interface Look {
  label: string;
  colour: string;
  /** What time spent in spans of this kind went to. */
  activity?: string;
  /** The outline of its mark, if it stands for an instant. */
  mark?: "round" | "diamond" | "hollow" | "triangle";
}

export const KINDS: Record<Kind, Look> = {
  AGENT: { label: "Agent", colour: "#00b4d8" },
  LLM: { label: "Model call", colour: "#9d7bff", activity: "in model calls" },
  EMBEDDING: { label: "Embedding", colour: "#d18bf5", activity: "in embeddings" },
  TOOL: { label: "Tool", colour: "#f4a259", activity: "in tools" },
  RETRIEVAL: { label: "Retrieval", colour: "#5d9bff", activity: "in retrieval" },
  MEMORY: { label: "Memory", colour: "#7fd1f7", activity: "in memory" },
  STEP: { label: "Step", colour: "#5fb3b3" },
  PROMPT: { label: "Prompt", colour: "#06d6a0" },
  COMMAND: { label: "Command", colour: "#8fdc6e" },
  COMPACTION: { label: "Compaction", colour: "#d9c27a", activity: "in compaction" },
  MILESTONE: { label: "Milestone", colour: "#2ed3d0" },
  MICRO_STEP: { label: "Micro-step", colour: "#6aa9c9" },
  THOUGHT: { label: "Thought", colour: "#bfe3ff", mark: "round" },
  DECISION: { label: "Decision", colour: "#ffd166", mark: "diamond" },
  WITHHELD: { label: "Withheld", colour: "#c4c9e8", mark: "hollow" },
  CHANGE: { label: "Change", colour: "#ff9ed2", mark: "triangle" },
  OTHER: { label: "Span", colour: "#7890ad" },
};
