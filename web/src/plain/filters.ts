import { useMemo, useSyncExternalStore } from "react";
import { drift, place } from "../shell/navigation";
import type { View } from "../shell/place";

/** For each filter of a page, whether a value makes sense. An address can hold anything. */
type Checks<Name extends string> = Record<Name, (value: string) => boolean>;
type Chosen<Name extends string> = Partial<Record<Name, string>>;

export const anything = () => true;

/** A page's filters, which the address holds as `runs.status=ERROR`. */
export function useFilters<Name extends string>(
  view: View,
  checks: Checks<Name>,
): [Chosen<Name>, (chosen: Chosen<Name>) => void] {
  const filters = useSyncExternalStore(place.subscribe, () => place.get().filters);
  return useMemo(() => {
    const names = Object.keys(checks) as Name[];
    const chosen: Chosen<Name> = {};
    for (const name of names) {
      const value = filters[`${view}.${name}`];
      if (value !== undefined && checks[name](value)) chosen[name] = value;
    }
    const choose = (next: Chosen<Name>) =>
      drift({ filters: withFilters(view, Object.fromEntries(names.map((name) => [name, next[name]]))) });
    return [chosen, choose];
  }, [filters, view, checks]);
}

/** The filters of all pages, with those of one replaced. */
export function withFilters(view: View, chosen: Chosen<string>): Record<string, string> {
  const others = Object.entries(place.get().filters).filter(([key]) => !key.startsWith(`${view}.`));
  const own = Object.entries(chosen).flatMap(([name, value]) =>
    value === undefined ? [] : [[`${view}.${name}`, value]],
  );
  return Object.fromEntries([...others, ...own]);
}
