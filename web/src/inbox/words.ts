import type { Tone } from "../cards/words";
import { DAY, fromIso, HOUR, type Instant, MINUTE, SECOND } from "../time/instant";
import { spelledOut } from "./exact";
import type { Story } from "./readings";

export const TIER_NAMES: Record<Story["tier"], string> = {
  T0: "observe",
  T1: "suggest",
  T2: "ask",
  T3: "act and tell",
  T4: "act",
};

const VERDICTS: Record<Story["verdict"], { word: string; tone: Tone }> = {
  PENDING: { word: "Waiting", tone: "waiting" },
  SUGGESTED: { word: "Suggested", tone: "active" },
  WITHHELD: { word: "Withheld", tone: "quiet" },
  ALLOWED: { word: "Allowed", tone: "active" },
  DENIED: { word: "Denied by policy", tone: "error" },
  EXPIRED: { word: "Expired", tone: "quiet" },
};

/** Its last word, or else its verdict. */
export function standingOf(story: Story): { word: string; tone: Tone } {
  const { review, outcome, decision } = story;
  const [last] = [review, outcome?.favourable ? null : outcome, decision]
    .filter((turn) => turn !== null)
    .sort((a, b) => fromIso(b.at) - fromIso(a.at));
  const tone = last?.favourable ? "running" : "error";
  if (last === review) return { word: review?.favourable ? "Endorsed" : "Faulted", tone };
  if (last === outcome) return { word: "Failed", tone };
  if (last) return { word: decisionWord(story), tone };
  if (story.withdrawn) return { word: "Withdrawn", tone: "quiet" };
  return story.told ? { word: "Told", tone: "active" } : VERDICTS[story.verdict];
}

export function decisionWord({ decision, edited }: Story): string {
  return !decision?.favourable ? "Rejected" : edited ? "Approved with edits" : "Approved";
}

export const isDecidable = ({ verdict }: Story) => verdict === "PENDING" || verdict === "SUGGESTED";

export const isReviewable = ({ firstVerdict }: Story) =>
  firstVerdict === "ALLOWED" || firstVerdict === "SUGGESTED" || firstVerdict === "WITHHELD";

/** Of one that could be decided a moment ago. */
export function whyTooLate(story: Story): string {
  if (story.decision) return `It was already ${decisionWord(story).toLowerCase()}, by ${story.decision.by}.`;
  return story.withdrawn ? "The agent has withdrawn it." : "It expired before anyone decided.";
}

export function nameOf({ agent, action }: { agent: string; action: string }): string {
  return spelledOut(`${action} for ${agent}`);
}

export function timeLeft(expiresAt: string, now: Instant): string {
  const left = Math.max(0, fromIso(expiresAt) - now);
  const whole = (unit: number, within = Number.POSITIVE_INFINITY) => Math.floor((left % within) / unit);
  if (left >= 2 * DAY) return `${whole(DAY)} days left`;
  if (left >= HOUR) return `${whole(HOUR)} h ${whole(MINUTE, HOUR)} min left`;
  return left >= 2 * MINUTE ? `${whole(MINUTE)} min left` : `${whole(SECOND)} s left`;
}

/** Rounded down, so that it never seems to have reached a mark that it is under. */
export function formatScore(score: number, digits = 2): string {
  return (Math.floor(score * 10 ** digits + 1e-9) / 10 ** digits).toFixed(digits);
}

export function previewOf(action: { argumentsReadable: boolean; preview: string }): string {
  if (!action.argumentsReadable) return "(erased or hidden)";
  return action.preview === "null" ? "" : action.preview;
}
