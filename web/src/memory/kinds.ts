import type { graphql } from "../api/graphql";

export type Kind = ReturnType<typeof graphql.scalar<"EntityKind">>;
export type Tier = ReturnType<typeof graphql.scalar<"Tier">>;

/** In the order of the lanes. The colours are six-digit hex, to which drawing appends an alpha. */
export const KINDS: Record<Kind, { label: string; colour: string }> = {
  PERSON: { label: "Person", colour: "#5fd4f4" },
  PLACE: { label: "Place", colour: "#45dfa8" },
  TOPIC: { label: "Topic", colour: "#8fa7ff" },
  PROMISE: { label: "Promise", colour: "#f3e07c" },
  EVENT: { label: "Event", colour: "#ffa365" },
  EMOTION: { label: "Emotion", colour: "#ff86b8" },
  DECISION: { label: "Decision", colour: "#d39bff" },
  HABIT: { label: "Habit", colour: "#a9e06e" },
  NOTE: { label: "Note", colour: "#e6dcc8" },
  TAG: { label: "Tag", colour: "#ff7d6e" },
};

export const TIERS: Record<Tier, { word: string; meaning: string }> = {
  L0: { word: "episodic", meaning: "Mentioned in messages" },
  L1: { word: "consolidated", meaning: "Confident, recurring or pinned" },
  L2: { word: "communities", meaning: "Members of the communities that nights find" },
};

export const ALL_KINDS = Object.keys(KINDS) as Kind[];
export const ALL_TIERS = Object.keys(TIERS) as Tier[];

export interface Count {
  kind: Kind;
  tier: Tier;
  count: number;
}

export function total(counts: readonly Count[], { kind, tier }: { kind?: Kind; tier?: Tier } = {}): number {
  return counts
    .filter((each) => each.kind === (kind ?? each.kind) && each.tier === (tier ?? each.tier))
    .reduce((sum, { count }) => sum + count, 0);
}

export const nameTier = (tier: Tier): string => `${tier} · ${TIERS[tier].word}`;

export const nameRelation = (relation: string): string => relation.replaceAll("_", " ");

/** Notes and tags take room only in a scope that has some. */
export function kindsShown(counts: readonly Count[]): Kind[] {
  return ALL_KINDS.filter((kind) => (kind !== "NOTE" && kind !== "TAG") || total(counts, { kind }) > 0);
}
