import type { Topic } from "./summary";

export const SPEECH_TOPICS: Record<string, Topic> = {
  "recording.received": { name: "Recordings received", tell: () => "A recording waits to be transcribed" },
  "recording.advanced": {
    name: "Recordings transcribed",
    tell: ({ state }) => `A recording's state: ${state}`,
  },
  "speaker.named": { name: "Speakers named", tell: () => "A speaker was named" },
};
