import type { Organism } from "./readings";

export type Mood = Organism["state"] | "ALWAYS_ON" | "SILENT" | "DORMANT" | "PAUSED";

export interface Look {
  word: string;
  /** Six-digit hex, to which drawing appends an alpha. */
  body: string;
  text: string;
  glow: number;
  scale: number;
  /** How fast its limbs move. */
  tempo: number;
}

export const LOOKS: Record<Mood, Look> = {
  IDLE: { word: "idle", body: "#7f96b8", text: "#9db2ca", glow: 0, scale: 0.92, tempo: 0.6 },
  ACTIVE: { word: "active", body: "#00b4d8", text: "#5ad6f0", glow: 1, scale: 1.05, tempo: 1.6 },
  PROCESSING: { word: "processing", body: "#06d6a0", text: "#4be8bf", glow: 1, scale: 1.05, tempo: 2.2 },
  WAITING: { word: "waiting", body: "#ffd166", text: "#ffd166", glow: 0.5, scale: 0.97, tempo: 0.5 },
  BLOCKED: { word: "blocked", body: "#ef476f", text: "#ff8ba6", glow: 0.9, scale: 1, tempo: 0.3 },
  ALWAYS_ON: {
    word: "idle, always on",
    body: "#8b5cf6",
    text: "#bba2ff",
    glow: 0.5,
    scale: 0.95,
    tempo: 0.8,
  },
  SILENT: { word: "silent", body: "#66748a", text: "#c3b49a", glow: 0, scale: 0.88, tempo: 0 },
  DORMANT: { word: "dormant", body: "#5d7396", text: "#9db2ca", glow: 0, scale: 0.92, tempo: 0.15 },
  PAUSED: { word: "paused", body: "#cfe9ff", text: "#cfe9ff", glow: 0, scale: 0.88, tempo: 0 },
};

export function moodOf({ state, dormant, silent, paused, alwaysOn }: Organism): Mood {
  if (paused) return "PAUSED";
  if (dormant) return "DORMANT";
  if (silent) return "SILENT";
  return state === "IDLE" && alwaysOn ? "ALWAYS_ON" : state;
}

export function isBusy({ state, dormant }: Organism): boolean {
  return state !== "IDLE" && !dormant;
}

/** What its label says below its name. One that merely rests says nothing. */
export function noteOf(organism: Organism): string {
  const { metric, waitingFor } = organism;
  const mood = moodOf(organism);
  if (mood === "IDLE" || mood === "ALWAYS_ON") return "";
  if (mood === "SILENT" || mood === "PAUSED") return LOOKS[mood].word;
  const atWork = mood === "ACTIVE" || mood === "PROCESSING";
  return (atWork ? metric : waitingFor?.replaceAll("`", "") || metric) || LOOKS[mood].word;
}
