import type { Topic } from "./summary";

export const NUDGE_TOPICS: Record<string, Topic> = {
  "promise.marked": {
    name: "Promises marked",
    tell: ({ settlement }) => `A promise was marked ${settlement}`,
  },
  "habit.marked": {
    name: "Habits marked",
    tell: ({ day, done }) => `A habit was marked ${done ? "done" : "not done"} on ${day}`,
  },
  "nudge.noted": {
    name: "Nudges",
    tell: ({ about, state = "held", hold }) =>
      `A nudge about a ${about} is ${state}${hold ? `, by ${hold}` : ""}`.replaceAll("_", " "),
  },
  "night.habit_reviewed": {
    name: "Habits reviewed",
    tell: ({ on, kept, streak }) =>
      kept ? `A habit was kept on ${on}` : `A streak of ${streak} ended on ${on}`,
  },
  "nudges.set": {
    name: "Nudge settings",
    tell: (set) => `Nudges were set to at most ${set.daily_cap} a day, ${set.cooldown_minutes} minutes apart`,
  },
};
