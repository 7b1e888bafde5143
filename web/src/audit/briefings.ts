import type { Topic } from "./summary";

export const BRIEFING_TOPICS: Record<string, Topic> = {
  "briefing.hour_set": {
    name: "Briefing hours",
    tell: ({ hour }) => `The briefing was set for ${String(hour).slice(0, 5)}`,
  },
  "briefing.assembled": { name: "Briefings", tell: ({ day }) => `The briefing of ${day} was assembled` },
};
