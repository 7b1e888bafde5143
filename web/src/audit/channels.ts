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
  "omi.heard": { name: "Live segments", tell: () => "An Omi's live words were placed in their conversation" },
  "omi.finished": { name: "Omi's conversations", tell: () => "An Omi's finished conversation was taken" },
  "omi.held": { name: "Deliveries held", tell: () => "An Omi's delivery was held during a pause" },
  "emergency.heard": {
    name: "Emergencies heard",
    tell: ({ kind }) => `Heard ${kind === "smoke_alarm" ? "a smoke alarm" : "a call for help"}`,
  },
  "channel.disconnected": { name: "Channels removed", tell: () => "A channel was removed" },
  "channel.advanced": {
    name: "Channels read",
    tell: ({ heard }) => `A channel has heard ${heard ?? 0} in all`,
  },
};
