import type { Topic } from "./summary";

export const CHANNEL_TOPICS: Record<string, Topic> = {
  "channel.connected": { name: "Channels set up", tell: ({ kind }) => `A channel was set up: ${kind}` },
  "mail.received": { name: "Mails read", tell: () => "A mail was read and sorted" },
  "mail.reply_noted": {
    name: "Replies to mail",
    tell: ({ mail, stage }) => `The reply to mail ${mail}: ${stage}`,
  },
  "feed.sifted": {
    name: "Feeds sifted",
    tell: ({ kept, fetched }) => `Kept ${kept} of ${fetched} items of a feed`,
  },
  "channel.disconnected": { name: "Channels removed", tell: () => "A channel was removed" },
  "channel.advanced": {
    name: "Channels read",
    tell: ({ heard }) => `A channel has heard ${heard ?? 0} in all`,
  },
};
