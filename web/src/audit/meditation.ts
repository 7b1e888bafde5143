import type { Topic } from "./summary";

const turn = (name: string, done: string): Topic => ({
  name,
  tell: ({ number }) => `Proposal ${number} ${done}`,
});

export const MEDITATION_TOPICS: Record<string, Topic> = {
  "meditation.requested": { name: "Meditations asked for", tell: () => "A meditation was asked for" },
  "meditation.begun": {
    name: "Meditations begun",
    tell: ({ occasion }) => `A meditation began: ${occasion}`,
  },
  "meditation.found": { name: "Findings", tell: ({ layer }) => `A meditation made a finding on ${layer}` },
  "meditation.ended": { name: "Meditations ended", tell: ({ ending }) => `A meditation ended: ${ending}` },
  "feedback.given": {
    name: "Feedback",
    tell: ({ agent, helpful }) => `${agent} was found ${helpful ? "helpful" : "unhelpful"}`,
  },
  "lesson.noted": { name: "Lessons", tell: ({ number }) => `The mistake of lesson ${number} was noted` },
  "proposal.made": turn("Proposals", "was made"),
  "proposal.applied": turn("Changes applied", "took effect"),
  "proposal.declined": turn("Proposals declined", "was declined"),
  "proposal.lapsed": turn("Proposals lapsed", "lapsed"),
  "proposal.reverted": turn("Changes reverted", "was reverted"),
  "proposal.verified": turn("Changes checked", "was compared with the time before it"),
};
