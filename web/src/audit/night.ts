import type { Topic } from "./summary";

export const NIGHT_TOPICS: Record<string, Topic> = {
  "time_zone.set": {
    name: "Time zones",
    tell: ({ zone }) => `The workspace keeps the time of ${zone ?? "its machine"}`,
  },
  "night.requested": { name: "Nights asked for", tell: () => "A night was asked for" },
  "night.begun": { name: "Nights begun", tell: ({ day }) => `The night of ${day} began` },
  "night.step_begun": { name: "Night steps begun", tell: ({ organism }) => `${organism} began its step` },
  "night.step_ended": {
    name: "Night steps ended",
    tell: ({ organism, ending }) =>
      `${organism} ${{ done: "finished", failed: "failed in" }[String(ending)] ?? "was paused for"} its step`,
  },
  "night.ended": { name: "Nights ended", tell: ({ day }) => `The night of ${day} ended` },
};
