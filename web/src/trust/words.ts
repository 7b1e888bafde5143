import { formatScore as formatDigits } from "../inbox/words";
import { formatCount } from "../usage/figures";
import type { Change, Standing } from "./reading";

export type Tone = "good" | "mixed" | "bad" | "tier";

const WORDS: Record<NonNullable<Change["word"]>, [name: string, weight: string, tone: Tone]> = {
  APPROVED: ["Approved", "3 good", "good"],
  ENDORSED: ["Endorsed", "3 good", "good"],
  EDITED: ["Approved with edits", "1 good and 1 bad", "mixed"],
  SNOOZED: ["Snoozed", "1 good and 1 bad", "mixed"],
  REJECTED: ["Rejected", "3 bad", "bad"],
  FAULTED: ["Faulted", "3 bad", "bad"],
  FAILED: ["Failed", "9 bad", "bad"],
};

/** Near the top, one approval moves only the third digit. */
export const formatScore = (score: number): string => formatDigits(score, 3);

export const formatShare = (value: number | null): string =>
  value === null ? "No evidence yet" : `${Math.round(value * 100)}%`;

export const toneOf = ({ word }: Change): Tone => (word ? WORDS[word][2] : "tier");

export function tellChange({ word, replaced, shift, tier, previousTier, declined }: Change): string {
  if (word) {
    const instead = replaced ? `, in place of “${WORDS[replaced][0].toLowerCase()}”` : "";
    return `${WORDS[word][0]}: ${WORDS[word][1]}${instead}`;
  }
  if (!shift) return declined ? "Promotion declined" : "A success ended a row of failures";
  if (shift === "STARTED") return `Started at ${tier}`;
  const verb = { PROMOTED: "Promoted", DEMOTED: "Demoted", SET: "Set by hand" }[shift];
  return previousTier && previousTier !== tier
    ? `${verb} from ${previousTier} to ${tier}`
    : `${verb} to ${tier}`;
}

export function tellWayUp({ next, ceiling, shift }: Standing): string {
  if (!next) return ceiling === "T4" ? "At the highest tier" : `At the policy’s ceiling of ${ceiling}`;
  if (next.proposed) return `Promotion to ${next.tier} proposed`;
  if (next.approvalsNeeded === 0) return `${next.tier} waits for new good evidence`;
  return `${formatCount(next.approvalsNeeded, "approval")} ${shift === "DEMOTED" ? "back " : ""}to ${next.tier}`;
}

/** Each action once, by its last word. The changes come newest first. */
export function tellEvidence(changes: readonly Change[]): string {
  const last = new Map(
    changes.toReversed().flatMap(({ action, word }) => (word ? [[action?.id, word]] : [])),
  );
  const said = [...last.values()];
  const counts = Object.entries(WORDS).flatMap(([word, [name]]) => {
    const count = said.filter((each) => each === word).length;
    return count ? `${formatCount(count)} ${name.toLowerCase()}` : [];
  });
  return counts.join(", ");
}
