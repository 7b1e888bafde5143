import { formatCount } from "../usage/figures";
import type { Topic } from "./summary";

const counted = (list: unknown, noun: string) => formatCount(Array.isArray(list) ? list.length : 0, noun);

export const DECAY_TOPICS: Record<string, Topic> = {
  "messages.archived": {
    name: "Messages archived",
    tell: ({ messages }) => `The night archived ${counted(messages, "message")}`,
  },
  "entities.archived": {
    name: "Entities archived",
    tell: ({ entities }) => `The night archived ${counted(entities, "entity")}`,
  },
  "messages.renewed": {
    name: "Messages renewed",
    tell: ({ messages }) => `Use renewed ${counted(messages, "message")}`,
  },
};
