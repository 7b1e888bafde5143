import { go, place } from "../shell/navigation";
import type { Place } from "../shell/place";

const KEY = "reef.memory";

export const showsStrata = ({ filters }: Place): boolean => filters[KEY] === "on";

export function showStrata(on: boolean, move = go): void {
  const { [KEY]: _, ...others } = place.get().filters;
  move({ view: "reef", filters: on ? { ...others, [KEY]: "on" } : others });
}

/** What the key M does: the strata, then the Explorer, then the bare reef again. */
export function goDeeper(): void {
  const here = place.get();
  if (here.view === "reef" && showsStrata(here)) go({ view: "memory" });
  else showStrata(here.view !== "memory");
}

/** Opens the Explorer on an entity, or on a scope. */
export function explore(scope: string, id?: string): void {
  const { "memory.message": _, ...others } = place.get().filters;
  const filters = { ...others, "memory.scope": scope };
  go({ view: "memory", filters, selection: id ? [{ kind: "entity", scope, id }] : [] });
}
