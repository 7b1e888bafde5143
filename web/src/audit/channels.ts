import type { Topic } from "./summary";

export const CHANNEL_TOPICS: Record<string, Topic> = {
  "channel.connected": { name: "Channels set up", tell: ({ kind }) => `A channel was set up: ${kind}` },
  "channel.disconnected": { name: "Channels removed", tell: () => "A channel was removed" },
  "channel.advanced": { name: "Channels read", tell: ({ heard }) => `A channel has heard ${heard ?? 0} in all` },
};
