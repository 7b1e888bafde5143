import type { Topic } from "./summary";

export const TALK_TOPICS: Record<string, Topic> = {
  "talk.asked": { name: "Questions", tell: () => "The assistant was asked something" },
  "talk.submitted": { name: "Submitted turns", tell: () => "An outside agent submitted a turn" },
  "talk.answered": {
    name: "Replies",
    tell: ({ model }) => (model ? `${model} wrote a reply` : "A reply was computed without a model"),
  },
  "talk.charged": {
    name: "Calls of talk",
    tell: ({ model }) => `A call to ${model} counted against the budget`,
  },
  "track.ended": { name: "Tracks", tell: ({ track, outcome }) => `The ${track} track ended: ${outcome}` },
  "pattern.saved": { name: "Saved patterns", tell: () => "A pattern was added or edited" },
  "pattern.removed": { name: "Removed patterns", tell: () => "A pattern, or its edit, was removed" },
  "pattern.switched": {
    name: "Switched patterns",
    tell: ({ on }) => `A pattern was switched ${on ? "on" : "off"}`,
  },
  "pattern.reviewed": {
    name: "Reviews of patterns",
    tell: ({ confirmed }) => `A use of a pattern was ${confirmed ? "confirmed" : "rejected"}`,
  },
  "persona.set": { name: "Personas", tell: () => "The assistant's name, soul or manner was set" },
};
