import type { graphql } from "../api/graphql";
import type { Tone } from "./words";

export type Kind = ReturnType<typeof graphql.scalar<"OverrideKind">>;
type Status = ReturnType<typeof graphql.scalar<"OverrideStatus">>;
type Role = ReturnType<typeof graphql.scalar<"Role">>;

const LONGEST_SHOWN = 300;

export const NAMES: Record<Kind, string> = {
  APPROVE: "Approve",
  REJECT: "Reject",
  EDIT: "Edit",
  SKIP: "Skip",
  RETRY: "Retry",
  PAUSE: "Pause",
  RESUME: "Resume",
};

/** `reached` counts the steps sent, acknowledged and answered. */
export const STANDINGS: Record<Status, { word: string; tone: Tone; reached: number }> = {
  SENT: { word: "Sent", tone: "waiting", reached: 1 },
  ACKNOWLEDGED: { word: "Acknowledged", tone: "running", reached: 2 },
  DONE: { word: "Done", tone: "active", reached: 3 },
  COULD_NOT: { word: "Could not", tone: "error", reached: 3 },
  EXPIRED: { word: "Expired", tone: "quiet", reached: 1 },
  SUPERSEDED: { word: "Superseded", tone: "quiet", reached: 1 },
};

/** What the organism takes and the role may send. Only Mindscape's own must have registered a pause. */
export function offered(
  organism: { overrides: string[]; paused: boolean; own: boolean },
  role: Role,
): Kind[] {
  const takes = (kind: Kind) => organism.overrides.some((each) => each.toUpperCase() === kind);
  const decisions = (["APPROVE", "REJECT"] as const).filter(takes);
  if (role !== "OWNER") return role === "APPROVER" ? decisions : [];
  const kinds: Kind[] = [...decisions, ...(["EDIT", "SKIP", "RETRY"] as const).filter(takes)];
  if (organism.paused) return [...kinds, "RESUME"];
  return organism.own && !takes("PAUSE") ? kinds : [...kinds, "PAUSE"];
}

export function readValue(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

export function shown(value: unknown): string {
  const text = typeof value === "string" ? value : JSON.stringify(value);
  return text.length > LONGEST_SHOWN ? `${text.slice(0, LONGEST_SHOWN)}…` : text;
}
