import { formatCount } from "../usage/figures";
import type { Topic } from "./summary";

const counted = (messages: unknown) => formatCount(Array.isArray(messages) ? messages.length : 0, "message");

export const NIGHT_TOPICS: Record<string, Topic> = {
  "time_zone.set": {
    name: "Time zones",
    tell: ({ zone }) => `The workspace keeps the time of ${zone ?? "its machine"}`,
  },
  "night.requested": {
    name: "Nights asked for",
    tell: () => "A night was asked for",
  },
  "night.begun": {
    name: "Nights begun",
    tell: ({ day }) => `The night of ${day} began`,
  },
  "night.step_begun": {
    name: "Night steps begun",
    tell: ({ organism }) => `${organism} began its step`,
  },
  "night.step_ended": {
    name: "Night steps ended",
    tell: ({ organism, ending }) =>
      `${organism} ${{ done: "finished", failed: "failed in" }[String(ending)] ?? "was paused for"} its step`,
  },
  "night.reindexed": {
    name: "Reindexing",
    tell: ({ messages }) => `${counted(messages)} got new vectors`,
  },
  "night.repaired": {
    name: "Repairs",
    tell: ({ part, messages }) => `The ${part} of ${counted(messages)} were put right`,
  },
  "dream.narration_begun": {
    name: "Narratives asked for",
    tell: ({ day }) => `A model was asked to tell of the night of ${day}`,
  },
  "dream.narrated": {
    name: "Narratives",
    tell: ({ day }) => `A model told of the night of ${day}`,
  },
  "duplicate.merged": {
    name: "Duplicates merged",
    tell: ({ rule }) => `A night merged a duplicate: ${rule}`,
  },
  "entities.promoted": {
    name: "Entities promoted",
    tell: () => "A night promoted what recurs to L1",
  },
  "community.formed": {
    name: "Communities formed",
    tell: () => "A community formed",
  },
  "community.changed": {
    name: "Communities changed",
    tell: () => "A community's members changed",
  },
  "community.dissolved": {
    name: "Communities dissolved",
    tell: () => "A community dissolved",
  },
  "memory.consolidated": {
    name: "Memory consolidated",
    tell: () => "Every scope was consolidated",
  },
  "backup.made": {
    name: "Backups",
    tell: ({ position }) => `A backup holds the log up to event ${position}`,
  },
  "id.reserved": {
    name: "Reserved ids",
    tell: () => "Something that was erased after the restored backup is kept from coming back",
  },
  "workspace.imported": {
    name: "Imported logs",
    tell: ({ origin }) => `The events before this one were imported from ${origin}`,
  },
  "night.ended": {
    name: "Nights ended",
    tell: ({ day }) => `The night of ${day} ended`,
  },
};
