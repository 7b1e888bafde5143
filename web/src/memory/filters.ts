import { useCallback } from "react";
import { anything, useFilters } from "../plain/filters";
import { ALL_KINDS, ALL_TIERS, type Kind, type Tier } from "./kinds";

const CHECKS = {
  scope: anything,
  message: (value: string) => /^[1-9]\d{0,14}$/.test(value),
  text: (value: string) => value.trim() !== "",
  kind: (value: string) => ALL_KINDS.includes(value as Kind),
  tier: (value: string) => ALL_TIERS.includes(value as Tier),
  list: (value: string) => value === "messages" || value === "communities",
  archived: (value: string) => value === "only" || value === "hide",
  graph: (value: string) => value === "around",
};

export interface Filters {
  /** The position of the open one. */
  message?: string;
  text?: string;
  kind?: Kind;
  tier?: Tier;
  list?: "messages" | "communities";
  archived?: "only" | "hide";
  graph?: "around";
}

export function useMemoryFilters(): [Filters, (change: Filters) => void] {
  const [chosen, choose] = useFilters("memory", CHECKS);
  return [chosen as Filters, useCallback((change) => choose({ ...chosen, ...change }), [chosen, choose])];
}
