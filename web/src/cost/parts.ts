import { graphql, type ResultOf } from "../api/graphql";

export const PartFields = graphql(`
  fragment PartFields on Usage { costParts { input cacheRead cacheWrite cacheWriteOneHour output fees } }
`);

export type Parts = ResultOf<typeof PartFields>["costParts"];

/** What a cost is made of, in the order in which every chart stacks it. */
export const PARTS: { key: keyof Parts; name: string; colour: string }[] = [
  { key: "input", name: "Uncached input", colour: "#4cc9f0" },
  { key: "cacheRead", name: "Cache reads", colour: "#2a7fc4" },
  { key: "cacheWrite", name: "Cache writes", colour: "#b9a2ff" },
  { key: "cacheWriteOneHour", name: "One-hour cache writes", colour: "#d96bb8" },
  { key: "output", name: "Output", colour: "#06d6a0" },
  { key: "fees", name: "Fees per call", colour: "#ffd166" },
];

export function amountsOf(parts: Parts): number[] {
  return PARTS.map(({ key }) => Number(parts[key]));
}

export function sum(amounts: readonly number[]): number {
  return amounts.reduce((total, amount) => total + amount, 0);
}

export function formatShare(share: number): string {
  return share > 0 && share < 0.005 ? "<1%" : `${Math.round(share * 100)}%`;
}
