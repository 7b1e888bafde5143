import { anything, useFilters } from "../plain/filters";
import { boundsOf, isPeriod, type Period } from "../plain/period";

/** Which calls are accounted for. An empty part leaves none out. */
export interface Scope {
  period: Period;
  project: string;
  model: string;
}

const CHECKS = { period: isPeriod, project: anything, model: anything };
export const useChosenScope = () => useFilters("cost", CHECKS);

export function filterOf({ period, project, model }: Scope, today: string) {
  return { ...boundsOf(period, today), project: project || null, model: model || null };
}

export type Filter = ReturnType<typeof filterOf>;
