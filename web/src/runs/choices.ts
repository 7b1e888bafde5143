import { anything, useFilters } from "../plain/filters";
import { Kept, useKept } from "../plain/kept";
import { isPeriod } from "../plain/period";
import { isStatus } from "../traces/Status";

export const UNFILTERED = { text: "", status: "", agent: "", project: "", branch: "", model: "", period: "" };

export type RunFilter = typeof UNFILTERED;

const CHECKS = {
  text: anything,
  status: isStatus,
  agent: anything,
  project: anything,
  branch: anything,
  model: anything,
  period: isPeriod,
};

export function useRunFilter(): [RunFilter, (filter: RunFilter) => void] {
  const [chosen, choose] = useFilters("runs", CHECKS);
  return [
    { ...UNFILTERED, ...chosen },
    (filter) => choose(Object.fromEntries(Object.entries(filter).filter(([, value]) => value))),
  ];
}

/** The one turn that a run's conversation is narrowed to when another page led to it, and the span meant. */
const turnChoice = new Kept<{ run: string; trace: string; span?: string } | null>(null);
export const useTurn = () => useKept(turnChoice);
