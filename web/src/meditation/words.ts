import { formatMoment, fromIso } from "../time/instant";
import type { Proposal, Report, Rung } from "./reading";

export const ERASED = "Its words are erased, or not for this token.";

export const OCCASIONS: Record<Report["occasion"], string> = {
  NIGHTLY: "Nightly",
  MORNING: "Morning",
  MIDDAY: "Midday",
  FAILURE: "After a failure",
  FEEDBACK: "After feedback",
  ASKED: "On request",
};

export const UNFINISHED = {
  QUIET: "Nothing had happened since the last meditation.",
  CUT: "It ran out of the day's time. The next one covers the same ground.",
  FAILED: "It failed, and the server's log says why. The next one covers the same ground.",
};

export const GATES: Record<Proposal["gate"], string> = {
  NONE: "None: it changes by itself, and is logged.",
  OWNER: "An owner's approval.",
  DIFF: "An owner's consent to this very diff.",
  PROMOTION: "A promotion, which only an owner grants.",
};

export const OUTCOMES = { KEPT: "Kept", NO_EFFECT: "No effect", REVERT: "Should be reverted" };

/** The lowest first. */
export const RUNGS: Record<Rung, { title: string; does: string }> = {
  NOTE: { title: "Note", does: "It is remembered, and each new run is told." },
  PAGE: { title: "Page", does: "It gets a note in the vault, linked to its runs." },
  SOFT_GATE: { title: "Soft gate", does: "The agent is warned when it runs the command to blame." },
  HARD_GATE: { title: "Hard gate", does: "That command is denied." },
  INVARIANT: { title: "Invariant", does: "It is offered as a patch for CLAUDE.md or AGENTS.md." },
};

export const when = (at: string) => formatMoment(fromIso(at));

export function titleOf(name: string): string {
  return name === "SOUL" ? "Soul.md" : name.charAt(0) + name.slice(1).toLowerCase().replaceAll("_", " ");
}
