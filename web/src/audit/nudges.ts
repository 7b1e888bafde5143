import type { Topic } from "./summary";

export const NUDGE_TOPICS: Record<string, Topic> = {
  "promise.marked": { name: "Promises marked", tell: ({ settlement }) => `A promise was marked ${settlement}` },
  "habit.marked": {
    name: "Habits marked",
    tell: ({ day, done }) => `A habit was marked ${done ? "done" : "not done"} on ${day}`,
  },
  "nudges.set": {
    name: "Nudge settings",
    tell: (set) =>
      `Nudges were set to at most ${set.daily_cap} a day, ${set.cooldown_minutes} minutes apart`,
  },
};
