import { Kept, useKept } from "../plain/kept";
import { boundsOf, type Period } from "../plain/period";

/** Which calls are accounted for. An empty part leaves none out. */
export interface Scope {
  period: Period;
  project: string;
  model: string;
}

const chosenScopeChoice = new Kept<Partial<Scope>>({});
export const useChosenScope = () => useKept(chosenScopeChoice);

export function filterOf({ period, project, model }: Scope, today: string) {
  return { ...boundsOf(period, today), project: project || null, model: model || null };
}

export type Filter = ReturnType<typeof filterOf>;
